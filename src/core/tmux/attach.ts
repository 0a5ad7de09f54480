import { LeasemuxError } from '../errors.js';
import { type Environment, hasTruecolour } from '../system/environment.js';
import { MISMATCH_HINT } from './availability.js';
import type { Tmux } from './gateway.js';
import type { Client, Pane, Snapshot } from './snapshot.js';
import type { Command } from './syntax.js';
import { versionDifference } from './windows.js';

/** tmux does not draw a pane's output while it shows a message. Any key ends it sooner. */
const HINT_MS = 3000;

// Escape # and %, because tmux expands styles and strftime sequences here.
const asMessage = (text: string) => `leasemux: ${text.replaceAll('#', '##').replaceAll('%', '%%')}`;

function reveal({ sessionId, windowId, id }: Pane): Command[] {
  return [
    ['select-window', '-t', `${sessionId}:${windowId}`],
    ['select-pane', '-t', id],
  ];
}

const enclosingSession = (env: Environment) => `$${env.TMUX?.split(',').at(-1) ?? ''}`;

/**
 * The most recently active client of our session. Asks tmux, because a snapshot's times are only in seconds.
 */
export async function latestClient(tmux: Tmux, env: Environment): Promise<string | null> {
  if (env.LEASEMUX_CLIENT) return env.LEASEMUX_CLIENT;
  const target = env.TMUX_PANE ?? enclosingSession(env);
  const { stdout } = await tmux.request([['display', '-p', '-t', target, '#{client_name}']], {
    repeatable: true,
  });
  return stdout.trim() || null;
}

/**
 * Stores `text` in a tmux paste buffer. False if no server is running. It does not set the clipboard with
 * `-w`: with a recent ncurses, that crashes tmux 3.2a and does nothing on 3.4.
 */
export async function fillBuffer(tmux: Tmux, text: string): Promise<boolean> {
  if (!tmux.isInstalled) return false;
  return (await tmux.request([['load-buffer', '-']], { input: text })).outcome === 'done';
}

/** The client in which the user is viewing our own pane or popup. */
function callingClient({ panes, clients }: Snapshot, env: Environment): Client | undefined {
  if (env.LEASEMUX_CLIENT) return clients.find(({ name }) => name === env.LEASEMUX_CLIENT);
  const sessions = env.TMUX_PANE
    ? panes.filter(({ id }) => id === env.TMUX_PANE).map(({ sessionId }) => sessionId)
    : [enclosingSession(env)];
  const showsUs = (client: Client) => Number(client.paneId === env.TMUX_PANE);
  return clients
    .filter(({ sessionId }) => sessions.includes(sessionId))
    .sort((a, b) => showsUs(b) - showsUs(a) || b.activeAtSeconds - a.activeAtSeconds)[0];
}

export async function switchClient(
  tmux: Tmux,
  snapshot: Snapshot,
  pane: Pane,
  env: Environment,
  hint?: () => Promise<string | null>,
): Promise<void> {
  const client = callingClient(snapshot, env);
  if (!client) {
    throw new LeasemuxError(
      'not_found',
      'Cannot switch: no tmux client is attached to this session.',
      'Run lmx attach from a terminal outside tmux.',
    );
  }
  await tmux.run([...reveal(pane), ['switch-client', '-c', client.name, '-t', pane.sessionId]], {
    repeatable: true,
  });
  const text = client.sessionId !== pane.sessionId && (await hint?.());
  if (text) await showMessage(tmux, [{ ...client, sessionId: pane.sessionId }], text, HINT_MS);
}

/** Returns when the user detaches, or the session ends. */
export async function attachClient(
  tmux: Tmux,
  pane: Pane,
  signal?: AbortSignal,
  hint?: string | null,
): Promise<void> {
  const message = hint ? [['display', '-d', String(HINT_MS), '--', asMessage(hint)]] : [];
  const features = hasTruecolour(tmux.env) ? ['-T', 'RGB'] : [];
  const { status, stderr } = await tmux.interact(
    features,
    [...reveal(pane), ['attach', '-t', pane.sessionId], ...message],
    signal,
  );
  if (status !== 0 && stderr) {
    const difference = await versionDifference(tmux);
    throw new LeasemuxError(
      'tmux_unavailable',
      `tmux could not attach: ${stderr.trim()}.`,
      difference ? `${difference}. ${MISMATCH_HINT}` : 'Check TERM, and try again.',
    );
  }
}

/** Shows a line in the status bar of each client. */
export async function showMessage(
  tmux: Tmux,
  clients: readonly Client[],
  text: string,
  ms?: number,
): Promise<void> {
  const message = [...(ms ? ['-d', String(ms)] : []), '--', asMessage(text)];
  for (const { name, sessionId } of clients) {
    const { outcome } = await tmux.request([['display', '-c', name, ...message]], { repeatable: true });
    // tmux 3.2a does not accept a client name after -c, so target the client's session instead.
    if (outcome === 'failed')
      await tmux.request([['display', '-t', sessionId, ...message]], { repeatable: true });
  }
}

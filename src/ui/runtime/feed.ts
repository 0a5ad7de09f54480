import { asFailure } from '../../core/errors.js';
import type { Authority } from '../../core/operations/authority.js';
import { onHost } from '../state/hosts.js';
import { targetOf, keyOf } from '../state/listings.js';
import type { Message, State, Subject, TerminalSubject } from '../state/model.js';
import { selected, shownTerminal } from '../state/rows.js';

const RECENT_EVENTS = 500;
const HISTORY_LINES = 2000;
const SLOW_MS = 3000;
const MAX_BACK_OFF_MS = 30_000;
/** A screen can change without output, as when it is resized. */
const QUIET_PREVIEW_MS = 30_000;
/** How often git is asked about a checkout. It can cost more than all the rest of a refresh. */
const COUNT_EVERY_MS = { selected: 10_000, stirred: 15_000, quiet: 60_000 };

export interface Loop {
  state(): State;
  dispatch(message: Message): void;
}

/** Runs `work` one at a time. A call during a run asks for one more, and settles after that one. */
function coalesced(work: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () =>
    (next ??= running.then(() => {
      next = undefined;
      return (running = work());
    }));
}

export function explain(error: unknown): string {
  const { message, hint } = asFailure(error);
  return `${message} ${hint}`;
}

/** Keeps the state in step with one machine, and waits for no other. None of its functions rejects. */
export function createFeed(authority: Authority, loop: Loop, host?: string) {
  let failures = 0;
  let retryAt = 0;
  let previewedAt = 0;
  let stirring = new Set<string>();
  const counts = new Map<string, { at: number; hasStirred: boolean }>();

  const capture = (subject: TerminalSubject, scrollback?: number) =>
    authority
      .call('read', {
        ...targetOf(subject),
        scrollback,
        ansi: true,
        wrapped: true,
        glance: !loop.state().watching,
      })
      .then(
        (screen) => screen.text,
        (error: unknown) => asFailure(error).message,
      );

  async function readHistory(subject: TerminalSubject): Promise<void> {
    loop.dispatch({ kind: 'history-read', key: keyOf(subject), text: await capture(subject, HISTORY_LINES) });
  }

  const refreshPreview = coalesced(async () => {
    const subject = shownTerminal(loop.state());
    if (!subject || subject.workspace.host !== host || failures > 0) return;
    const key = keyOf(subject);
    previewedAt = Date.now();
    const text = await capture(subject);
    const { preview } = loop.state();
    const isStillShown = keyOf(shownTerminal(loop.state()) ?? subject) === key;
    if (isStillShown && (preview?.key !== key || preview.text !== text))
      loop.dispatch({ kind: 'previewed', key, text });
  });

  async function recentEvents() {
    const known = loop.state().events;
    const { events } = await authority.call('log', {
      after: known.at(-1)?.id,
      limit: RECENT_EVENTS,
      collect: false,
    });
    return events.length > 0 ? [...known, ...events].slice(-RECENT_EVENTS) : known;
  }

  const refresh = coalesced(async () => {
    if (Date.now() < retryAt) return;
    const markSlow = () =>
      host !== undefined &&
      failures === 0 &&
      loop.dispatch({ kind: 'outage', host, word: 'slow', text: `${host} is slow to answer.` });
    const slow = setTimeout(markSlow, SLOW_MS);
    try {
      const { workspaces, approvals, bell, warnings, ...watched } = await authority.call('watch', {});
      stirring = new Set(watched.stirring.map((address) => onHost(host, address)));
      if (bell) process.stdout.write('\x07');
      failures = 0;
      loop.dispatch({
        kind: 'listed',
        host,
        workspaces,
        approvals,
        events: host ? undefined : await recentEvents(),
        now: Date.now(),
      });
      if (host === undefined && warnings.length > 0)
        loop.dispatch({ kind: 'outage', word: 'degraded', text: warnings.join(' ') });
    } catch (error) {
      if (host !== undefined) retryAt = Date.now() + Math.min(500 * 2 ** failures++, MAX_BACK_OFF_MS);
      loop.dispatch({ kind: 'outage', host, word: 'unreachable', text: explain(error) });
    } finally {
      clearTimeout(slow);
    }
  });

  function isCountDue(workspace: Subject['workspace']): boolean {
    const key = keyOf({ workspace });
    const last = counts.get(key) ?? { at: 0, hasStirred: false };
    last.hasStirred ||= workspace.terminals.some(({ address }) => stirring.has(address));
    const chosen = selected(loop.state());
    const isSelected = chosen !== undefined && keyOf({ workspace: chosen.workspace }) === key;
    const isDue =
      Date.now() - last.at >= COUNT_EVERY_MS[isSelected ? 'selected' : last.hasStirred ? 'stirred' : 'quiet'];
    if (isDue) counts.set(key, { at: Date.now(), hasStirred: false });
    return isDue;
  }

  // One checkout at a time and apart from the list, which must never wait for git.
  const countChanges = coalesced(async () => {
    for (const workspace of loop.state().workspaces ?? []) {
      const { root, git, running } = workspace;
      if (!root || !git || !running || workspace.host !== host || failures > 0 || !isCountDue(workspace))
        continue;
      const { changes } = await authority.call('changes', { root }).catch(() => ({ changes: null }));
      const key = keyOf({ workspace });
      if (changes !== loop.state().changes.get(key)) loop.dispatch({ kind: 'counted', key, changes });
    }
  });

  /** Brings up to date what only the screen needs, where the last listing says that it may have changed. */
  function refreshDetails(): void {
    const address = shownTerminal(loop.state())?.terminal.address ?? '';
    if (stirring.has(address) || Date.now() - previewedAt > QUIET_PREVIEW_MS) void refreshPreview();
    void countChanges();
  }

  return { authority, refresh, refreshPreview, refreshDetails, readHistory };
}

export type Feed = ReturnType<typeof createFeed>;

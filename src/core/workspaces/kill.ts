import type { Call } from '../context.js';
import { isFailure, LeasemuxError } from '../errors.js';
import { ceilingOf } from '../profiles/ceiling.js';
import { TmuxTerminal } from '../terminals/backends/tmux.js';
import { terminalGone, type TerminalHandle } from '../terminals/handle.js';
import { kill as killTerminals, type Survivor } from '../terminals/kill.js';
import { requireAsConfined } from '../terminals/policy.js';
import { killSession } from '../tmux/guarded-commands.js';
import { takeSnapshot } from '../tmux/snapshot.js';
import { removeClosedTerminalData } from './closed-terminals.js';
import { loadInventory, type WorkspaceHandle } from './inventory.js';
import { requireReachable, type ResolvedTarget, resolveTarget, type TargetRef } from './resolve.js';
import { saveBestEffort } from './save-best-effort.js';
import { markClosed, saveAll } from './save.js';
import { parseTarget } from './target.js';

const MAX_ATTEMPTS = 3;

export interface KillInput extends TargetRef {
  /** The ids of the panes that the user agreed to close. Any other pane makes the kill fail. */
  confirmed?: string[];
}

/** A terminal that stayed open because its window also belongs to other sessions. */
interface SharedTerminal {
  terminal: string;
  paneId: string;
  sessions: string[];
}

export interface KillResult {
  outcome: 'closed' | 'not_found';
  survivors?: Survivor[];
  shared?: SharedTerminal[];
  warnings?: string[];
}

function targetChanged(target: string): LeasemuxError {
  return new LeasemuxError(
    'workspace_resource_changed',
    `${target} has changed since it was checked.`,
    'Nothing was killed. Check its terminals and retry.',
  );
}

async function killWorkspace(call: Call, workspace: WorkspaceHandle): Promise<Survivor[]> {
  const [first, ...others] = workspace.terminals.filter((terminal) => terminal instanceof TmuxTerminal);
  if (!first) return [];
  const panes = () => [first, ...others].map(({ pane }) => pane);
  let attempts = 0;
  return killTerminals(call, [first, ...others], () => {
    // A retry rechecks a changed fence. A new pane is never checked, so it makes every attempt fail.
    if (++attempts > MAX_ATTEMPTS) throw targetChanged(workspace.name);
    return killSession(call.tmux, workspace.instance ?? '', workspace.sessionId ?? '', panes());
  }).catch((error: unknown) => {
    throw isFailure(error, 'not_found') ? targetChanged(workspace.name) : error;
  });
}

/** The terminals of a killed session that are still open in a grouped session or a linked window. */
async function findSharedTerminals(call: Call, workspace: WorkspaceHandle): Promise<SharedTerminal[]> {
  // The kill refreshed each remaining terminal, so its pane now reports another session.
  const remaining = workspace.terminals
    .filter((terminal) => terminal instanceof TmuxTerminal)
    .filter(({ pane }) => pane.sessionId !== workspace.sessionId);
  if (remaining.length === 0) return [];
  const { panes } = await takeSnapshot(call.tmux);
  return remaining.flatMap(({ address, pane: { id } }) => {
    const sessions = new Set(panes.filter((pane) => pane.id === id).map(({ sessionName }) => sessionName));
    return sessions.size > 0 ? [{ terminal: address, paneId: id, sessions: [...sessions] }] : [];
  });
}

function sharedWarnings(shared: readonly SharedTerminal[]): string[] {
  return [...new Set(shared.flatMap(({ sessions }) => sessions))].map((session) => {
    const inSession = shared.filter(({ sessions }) => sessions.includes(session));
    const names = inSession.map(({ terminal }) => terminal).join(', ');
    return `Still open in the session ${session}: ${names}. Close each by its pane id. Run: lmx kill ${inSession[0]?.paneId}`;
  });
}

type Found = Pick<ResolvedTarget, 'workspace' | 'terminal'>;

async function findToKill(call: Call, ref: TargetRef): Promise<Found> {
  const { workspace, terminal } = await resolveTarget(call, ref);
  call.note({ terminal: terminal?.address ?? workspace.name });
  const target = parseTarget(ref.target);
  // Only a session's current name counts. With a former name, a repeated kill could hit another session.
  if (target.kind !== 'pane' && (target.workspace ?? workspace.name) !== workspace.name)
    throw terminalGone(ref.target);
  if (terminal ?? !workspace.sessionId)
    for (const one of terminal ? [terminal] : workspace.terminals) requireReachable(call, one);
  return { workspace, terminal };
}

async function checkAllowed(
  call: Call,
  { workspace, terminal }: Found,
  { confirmed, target }: KillInput,
): Promise<void> {
  const affected = terminal ? [terminal] : workspace.terminals;
  const ceiling = await ceilingOf(call, workspace.root ?? call.cwd);
  for (const one of affected) requireAsConfined(one, ceiling);
  const isUnconfirmed = ({ paneId }: TerminalHandle) =>
    confirmed !== undefined && paneId !== null && !confirmed.includes(paneId);
  if (affected.some(isUnconfirmed)) throw targetChanged(target);
}

async function killFound(call: Call, { workspace, terminal }: Found, ref: TargetRef): Promise<KillResult> {
  const survivors = terminal
    ? await killTerminals(call, [terminal], () => terminal.remove())
    : await killWorkspace(call, workspace).catch(async (error: unknown) => {
        // Throws not_found if another caller has killed it in the meantime.
        if (isFailure(error, 'workspace_resource_changed')) await resolveTarget(call, ref);
        throw error;
      });
  if (workspace.key && call.backend === 'tmux') {
    if (!terminal || workspace.terminals.length === 1) markClosed(call, workspace.key);
    else if (terminal.record?.session === undefined) await saveBestEffort(saveAll(call));
  }
  // The kill has succeeded, and the next open cleans up too.
  if (!terminal && workspace.key && call.backend === 'tmux')
    await loadInventory(call, { claim: false })
      .then((inventory) => removeClosedTerminalData(call, inventory))
      .catch(() => undefined);
  const shared = terminal ? [] : await findSharedTerminals(call, workspace);
  return {
    outcome: 'closed',
    ...(survivors.length > 0 && { survivors }),
    ...(shared.length > 0 && { shared, warnings: sharedWarnings(shared) }),
  };
}

function nullIfGone(error: unknown): null {
  if (isFailure(error, 'not_found')) return null;
  throw error;
}

/** Closes a terminal or a whole workspace. A target that does not exist is not an error. */
export async function killTarget(call: Call, input: KillInput): Promise<KillResult> {
  const found = await findToKill(call, input).catch(nullIfGone);
  // This throws not_found for a missing profile, which says nothing about the target.
  if (found) await checkAllowed(call, found, input);
  const result = found && (await killFound(call, found, input).catch(nullIfGone));
  return result ?? { outcome: 'not_found' };
}

import type { Call } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { ceilingOf } from '../../profiles/ceiling.js';
import { terminalGone, type TerminalHandle } from '../../terminals/handle.js';
import { kill as killTerminals, type Survivor } from '../../terminals/kill.js';
import { requireAsConfined } from '../../terminals/policy.js';
import { TmuxTerminal } from '../../terminals/backends/tmux.js';
import { killSession } from '../../tmux/guarded-commands.js';
import { takeSnapshot } from '../../tmux/snapshot.js';
import { type TargetRef, resolveTarget, requireReachable } from '../../workspaces/resolve.js';
import { saveBestEffort } from '../../workspaces/save-best-effort.js';
import { markClosed, saveAll } from '../../workspaces/save.js';
import type { WorkspaceHandle } from '../../workspaces/inventory.js';
import { parseTarget } from '../../workspaces/target.js';

interface KillInput extends TargetRef {
  confirmed?: string[];
}

/** A terminal that was not closed, because other sessions have its window too. */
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

function changedMeanwhile(target: string): LeasemuxError {
  return new LeasemuxError(
    'workspace_resource_changed',
    `${target} has changed meanwhile.`,
    'Nothing was killed. Look at it, and try again.',
  );
}

async function killPlace(call: Call, workspace: WorkspaceHandle): Promise<Survivor[]> {
  const [first, ...others] = workspace.terminals.filter((terminal) => terminal instanceof TmuxTerminal);
  if (!first) return [];
  const panes = () => [first, ...others].map(({ pane }) => pane);
  let tries = 0;
  return killTerminals(call, [first, ...others], () => {
    // A fence that moved is judged again. A new pane was never judged, and never will be.
    if (++tries > 3) throw changedMeanwhile(workspace.name);
    return killSession(call.tmux, workspace.instance ?? '', workspace.sessionId ?? '', panes());
  }).catch((error: unknown) => {
    throw isFailure(error, 'not_found') ? changedMeanwhile(workspace.name) : error;
  });
}

/** The terminals of a killed session that are still in a grouped session, or in a linked window. */
async function stillShared(call: Call, workspace: WorkspaceHandle): Promise<SharedTerminal[]> {
  // The kill has refreshed each terminal that it left, which is now seen in another session.
  const left = workspace.terminals
    .filter((terminal) => terminal instanceof TmuxTerminal)
    .filter(({ pane }) => pane.sessionId !== workspace.sessionId);
  if (left.length === 0) return [];
  const { panes } = await takeSnapshot(call.tmux);
  return left.flatMap(({ address, pane: { id } }) => {
    const sessions = new Set(panes.filter((pane) => pane.id === id).map(({ sessionName }) => sessionName));
    return sessions.size > 0 ? [{ terminal: address, paneId: id, sessions: [...sessions] }] : [];
  });
}

function sharedWarnings(shared: readonly SharedTerminal[]): string[] {
  return [...new Set(shared.flatMap(({ sessions }) => sessions))].map((session) => {
    const there = shared.filter(({ sessions }) => sessions.includes(session));
    const names = there.map(({ terminal }) => terminal).join(', ');
    const [first] = there;
    return `Still open in the session ${session}: ${names}. Close each by its pane id, as in: lmx kill ${first?.paneId}`;
  });
}

async function killTarget(call: Call, { confirmed, ...ref }: KillInput): Promise<KillResult> {
  const { workspace, terminal } = await resolveTarget(call, ref);
  call.note({ terminal: terminal?.address ?? workspace.name });
  const target = parseTarget(ref.target);
  // The name that a session once had would make a second kill hit another session.
  if (target.kind !== 'pane' && (target.workspace ?? workspace.name) !== workspace.name)
    throw terminalGone(ref.target);
  if (terminal ?? !workspace.sessionId)
    for (const one of terminal ? [terminal] : workspace.terminals) requireReachable(call, one);
  const ceiling = await ceilingOf(call, workspace.root ?? call.cwd);
  for (const one of terminal ? [terminal] : workspace.terminals) requireAsConfined(one, ceiling);
  const isUnconfirmed = ({ paneId }: TerminalHandle) =>
    confirmed !== undefined && paneId !== null && !confirmed.includes(paneId);
  if ((terminal ? [terminal] : workspace.terminals).some(isUnconfirmed)) throw changedMeanwhile(ref.target);

  const survivors = terminal
    ? await killTerminals(call, [terminal], () => terminal.remove())
    : await killPlace(call, workspace).catch(async (error: unknown) => {
        // If another caller has killed it, this throws not_found.
        if (isFailure(error, 'workspace_resource_changed')) await resolveTarget(call, ref);
        throw error;
      });
  if (workspace.key && call.backend === 'tmux') {
    if (!terminal || workspace.terminals.length === 1) markClosed(call, workspace.key);
    else if (terminal.record?.session === undefined) await saveBestEffort(saveAll(call));
  }
  const shared = terminal ? [] : await stillShared(call, workspace);
  return {
    outcome: 'closed',
    ...(survivors.length > 0 && { survivors }),
    ...(shared.length > 0 && { shared, warnings: sharedWarnings(shared) }),
  };
}

export async function kill(call: Call, input: KillInput): Promise<KillResult> {
  try {
    return await killTarget(call, input);
  } catch (error) {
    if (isFailure(error, 'not_found')) return { outcome: 'not_found' };
    throw error;
  }
}

import type { Call } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { ceilingOf } from '../../profiles/ceiling.js';
import { terminalGone, type TerminalHandle } from '../../terminals/handle.js';
import { kill as killTerminals, type Survivor } from '../../terminals/kill.js';
import { requireAsConfined } from '../../terminals/oversight.js';
import { TmuxTerminal } from '../../terminals/tmux-terminal.js';
import { killSession } from '../../tmux/guarded-commands.js';
import { type Aim, find, requireReachable } from '../../workspaces/resolve.js';
import { asAfterthought } from '../../workspaces/restore/afterthought.js';
import { markClosed, saveAll } from '../../workspaces/restore/save.js';
import type { Place } from '../../workspaces/survey.js';
import { parseTarget } from '../../workspaces/target.js';

interface KillInput extends Aim {
  confirmed?: string[];
}

function changedMeanwhile(target: string): LeasemuxError {
  return new LeasemuxError(
    'workspace_resource_changed',
    `${target} has changed meanwhile.`,
    'Nothing was killed. Look at it, and try again.',
  );
}

async function killPlace(call: Call, place: Place): Promise<Survivor[]> {
  const [first, ...others] = place.terminals.filter((terminal) => terminal instanceof TmuxTerminal);
  if (!first) return [];
  const panes = () => [first, ...others].map(({ pane }) => pane);
  let tries = 0;
  return killTerminals(call, [first, ...others], () => {
    // A fence that moved is judged again. A new pane was never judged, and never will be.
    if (++tries > 3) throw changedMeanwhile(place.name);
    return killSession(call.tmux, place.instance ?? '', place.sessionId ?? '', panes());
  }).catch((error: unknown) => {
    throw isFailure(error, 'not_found') ? changedMeanwhile(place.name) : error;
  });
}

async function killTarget(call: Call, { confirmed, ...aim }: KillInput): Promise<Survivor[]> {
  const { place, terminal } = await find(call, aim);
  call.note({ terminal: terminal?.address ?? place.name });
  const target = parseTarget(aim.target);
  // The name that a session once had would make a second kill hit another session.
  if (target.kind !== 'pane' && (target.workspace ?? place.name) !== place.name)
    throw terminalGone(aim.target);
  if (terminal ?? !place.sessionId)
    for (const one of terminal ? [terminal] : place.terminals) requireReachable(call, one);
  const ceiling = await ceilingOf(call, place.root ?? call.cwd);
  for (const one of terminal ? [terminal] : place.terminals) requireAsConfined(one, ceiling);
  const isUnconfirmed = ({ paneId }: TerminalHandle) =>
    confirmed !== undefined && paneId !== null && !confirmed.includes(paneId);
  if ((terminal ? [terminal] : place.terminals).some(isUnconfirmed)) throw changedMeanwhile(aim.target);

  const survivors = terminal
    ? await killTerminals(call, [terminal], () => terminal.remove())
    : await killPlace(call, place).catch(async (error: unknown) => {
        // If another caller has killed it, this throws not_found.
        if (isFailure(error, 'workspace_resource_changed')) await find(call, aim);
        throw error;
      });
  if (place.key && call.backend === 'tmux') {
    if (!terminal || place.terminals.length === 1) markClosed(call, place.key);
    else if (terminal.record?.session === undefined) await asAfterthought(saveAll(call));
  }
  return survivors;
}

export async function kill(
  call: Call,
  input: KillInput,
): Promise<{ outcome: 'closed' | 'not_found'; survivors?: Survivor[] }> {
  try {
    const survivors = await killTarget(call, input);
    return { outcome: 'closed', ...(survivors.length > 0 && { survivors }) };
  } catch (error) {
    if (isFailure(error, 'not_found')) return { outcome: 'not_found' };
    throw error;
  }
}

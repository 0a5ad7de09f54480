// What a terminal's processes and screen show, before its history is taken into account.
import { ignoringConfigErrors } from '../../agents/catalogue.js';
import type { Classification, Evidence } from '../../agents/classify.js';
import type { Context } from '../../context.js';
import type { Status } from '../../types.js';
import { type Foreground, foregroundOf } from '../../system/processes.js';
import { framesOf, runningAgent, type RunningAgent } from './agent-screen.js';
import type { TerminalHandle } from '../handle.js';
import { interactiveShell } from '../shell/names.js';
import { shellState } from '../shell/state.js';

export interface DetectedStatus {
  status: Status;
  agent: string | null;
  /** When the status began, where that is known. */
  since: number | null;
  evidence: Evidence[];
  /** The agent's last turn has ended, whether or not anyone has looked. */
  turnIsOver?: boolean;
}

export interface Observation {
  /** Nothing had changed up to this time. */
  asOf: number;
  ofProcess: DetectedStatus;
  ofScreen?: Classification & { pid: number };
}

export function statusFromProcess(
  terminal: TerminalHandle,
  foreground: Foreground | null,
  agent: string | null,
): DetectedStatus {
  const reading = (status: Status, rule: string, since: number | null = null) => ({
    status,
    agent,
    since,
    evidence: [{ rule, region: 'process', text: terminal.command }],
  });
  if (terminal.exited) return reading('exited', 'program-ended');
  if (terminal.lease.grant?.state === 'reserved') return reading('starting', 'launch-in-progress');
  if (agent) return reading('unknown', 'screen-out-of-reach');
  if (!foreground || !interactiveShell(foreground.argv)) return reading('running', 'foreground-program');
  const state = shellState(terminal, foreground.pid);
  return state?.phase === 'busy'
    ? reading('running', 'shell-busy', state.changedAt)
    : reading('idle', 'shell-in-foreground', state?.changedAt);
}

export async function observe(
  context: Context,
  terminals: readonly TerminalHandle[],
): Promise<Map<TerminalHandle, Observation>> {
  const asOf = Date.now();
  const lenient = ignoringConfigErrors(context);
  const looks = new Map<TerminalHandle, Observation>();
  const agents = new Map<TerminalHandle, RunningAgent>();
  for (const terminal of terminals) {
    const foreground = terminal.exited ? null : foregroundOf(terminal.pid);
    const agent = await runningAgent(lenient, terminal, foreground);
    looks.set(terminal, { asOf, ofProcess: statusFromProcess(terminal, foreground, agent?.name ?? null) });
    if (agent && terminal.lease.grant?.state !== 'reserved') agents.set(terminal, agent);
  }
  for (const [terminal, frame] of await framesOf(context, [...agents.keys()])) {
    const { classify } = await import('../../agents/classify.js');
    const [agent, look] = [agents.get(terminal), looks.get(terminal)];
    if (agent && look) look.ofScreen = { ...classify(agent.rules, frame), pid: agent.pid };
  }
  return looks;
}

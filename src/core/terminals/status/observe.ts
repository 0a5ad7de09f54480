// Detects a terminal's status from its processes and screen, without its history.
import { agentNamed, ignoringConfigErrors } from '../../agents/catalogue.js';
import type { Classification, Evidence } from '../../agents/classify.js';
import type { Context } from '../../context.js';
import { type Foreground, foregroundOf, UNKNOWN, unknownIfUnavailable } from '../../system/processes.js';
import type { Status, Terminal } from '../../types.js';
import type { TerminalHandle } from '../handle.js';
import { agentOfCommand } from '../input/agent-command.js';
import { lastCommandOf } from '../shell/last-command.js';
import { asShell } from '../shell/state.js';
import { framesOf, runningAgent, type RunningAgent } from './agent-screen.js';

export interface DetectedStatus {
  status: Status;
  agent: string | null;
  /** When the status began, where that is known. */
  since: number | null;
  evidence: Evidence[];
  /** The agent's last turn has ended, whether or not the user has viewed it. */
  turnIsOver?: boolean;
  /** Text from the screen, so only for callers that may read it. */
  asks?: Pick<Terminal, 'question' | 'inputRequest'>;
  /** Its line is also text from the screen. */
  failure?: Terminal['failure'];
}

export interface Observation {
  /** The observation was accurate at this time. */
  asOf: number;
  fromProcess: DetectedStatus;
  fromScreen?: Classification & { pid: number };
}

export function statusFromProcess(
  terminal: TerminalHandle,
  foreground: Foreground | null,
  agent: string | null,
): DetectedStatus {
  const detected = (status: Status, rule: string, since: number | null = null) => ({
    status,
    agent,
    since,
    evidence: [{ rule, region: 'process', text: terminal.command }],
  });
  if (terminal.exited) return detected('exited', 'program-ended');
  if (terminal.lease.grant?.state === 'reserved') return detected('starting', 'launch-in-progress');
  if (agent) return detected('unknown', 'screen-out-of-reach');
  const shell = asShell(terminal, foreground);
  if (!shell) return detected('running', 'foreground-program');
  const { state } = shell;
  return state?.phase === 'busy'
    ? detected('running', 'shell-busy', state.changedAt)
    : detected('idle', 'shell-in-foreground', state?.changedAt);
}

async function inspectProcesses(context: Context, terminal: TerminalHandle) {
  const foreground = terminal.exited ? null : foregroundOf(terminal.pid);
  const agent = await runningAgent(context, terminal, foreground);
  const fromProcess = statusFromProcess(terminal, foreground, agent?.name ?? null);
  if (fromProcess.status === 'running' && agentOfCommand(terminal))
    fromProcess.asks = { inputRequest: await (await import('./input-request.js')).inputRequestOf(terminal) };
  if (fromProcess.status === 'idle' && foreground) {
    const command = lastCommandOf(terminal, foreground.pid);
    if (command?.status)
      fromProcess.failure = await (await import('./failure.js')).failureOf(terminal, command);
  }
  return { agent, fromProcess };
}

const processesUnavailable = ({ command }: TerminalHandle): DetectedStatus => ({
  status: 'unknown',
  agent: null,
  since: null,
  evidence: [{ rule: 'processes-unavailable', region: 'process', text: command }],
});

export async function observe(
  context: Context,
  terminals: readonly TerminalHandle[],
): Promise<Map<TerminalHandle, Observation>> {
  const asOf = Date.now();
  const lenient = ignoringConfigErrors(context);
  const observations = new Map<TerminalHandle, Observation>();
  const agents = new Map<TerminalHandle, RunningAgent>();
  for (const terminal of terminals) {
    const found = await inspectProcesses(lenient, terminal).catch(unknownIfUnavailable);
    const { fromProcess, agent } =
      found === UNKNOWN ? { fromProcess: processesUnavailable(terminal), agent: null } : found;
    observations.set(terminal, { asOf, fromProcess });
    if (agent && terminal.lease.grant?.state !== 'reserved') agents.set(terminal, agent);
  }
  for (const [terminal, frame] of await framesOf(context, [...agents.keys()])) {
    const { classify } = await import('../../agents/classify.js');
    const [agent, observation] = [agents.get(terminal), observations.get(terminal)];
    if (!agent || !observation) continue;
    const screen = classify(agent.rules, frame, agent.startupArgs);
    const classification =
      (await agentNamed(lenient, agent.name)).transcript === 'claude'
        ? (await import('./published.js')).addPublishedStatus(context, terminal, agent.pid, screen)
        : screen;
    observation.fromScreen = { ...classification, pid: agent.pid };
    if (classification.status !== 'blocked') continue;
    const { questionOn } = await import('./question.js');
    observation.fromProcess.asks = { question: questionOn(frame.screen) ?? undefined };
  }
  return observations;
}

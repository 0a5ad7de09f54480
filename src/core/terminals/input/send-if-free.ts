// Sends a prompt to one particular agent process, only at a moment when that agent is free.
import { agentPrograms } from '../../agents/catalogue.js';
import { readInputBox } from '../../agents/input-box.js';
import { agentProcessIn } from '../../agents/recognise.js';
import type { Call } from '../../context.js';
import { type ErrorCode, isFailure, LeasemuxError } from '../../errors.js';
import { shellWord } from '../../format/text.js';
import { applyExpiry } from '../../leases/changes.js';
import { asWriter, type Write } from '../../leases/gate.js';
import { terminalExited } from '../../leases/refusals.js';
import { identify, isProvenDead, pidOf, type ProcessIdentity } from '../../system/identity.js';
import { foregroundOf } from '../../system/processes.js';
import { pollFor } from '../../system/waiting.js';
import type { Status } from '../../types.js';
import type { TerminalHandle } from '../handle.js';
import { hasAgent } from '../record-status.js';
import { framesOf, runningAgent } from '../status/agent-screen.js';
import { statusOf } from '../status/status.js';
import type { SendOutcome } from './message.js';
import { STARTUP_TIMEOUT_MS } from './readiness.js';
import { AgentDelivery } from './send-to-agent.js';

/** Why a prompt has to wait, worded to follow "because". */
export const obstacles = {
  working: 'the agent is working',
  starting: 'the agent is starting',
  dialog: 'the agent shows a dialog',
  draft: 'the input box has unsent text',
  unknown: "the agent's screen is not recognised",
  background: 'the agent is not in the foreground',
  lease: 'another actor holds the lease',
  typing: 'the terminal is being typed in or scrolled',
  busy: 'another call is writing to the terminal',
  queue: 'earlier prompts are waiting',
};

export type Obstacle = keyof typeof obstacles;
export type Attempt = { outcome: SendOutcome } | { obstacle: Obstacle };

/** Refusals that pass with time. */
const obstacleByCode: Partial<Record<ErrorCode, Obstacle>> = {
  lease_held: 'lease',
  lease_unreconciled: 'lease',
  terminal_starting: 'starting',
  terminal_busy: 'busy',
  person_typing: 'typing',
  draft_present: 'draft',
  agent_blocked: 'dialog',
};

const obstacleByStatus: Partial<Record<Status, Obstacle>> = {
  working: 'working',
  starting: 'starting',
  blocked: 'dialog',
};

export const isFree = (status: Status) => status === 'idle' || status === 'done' || status === 'error';

/** The agent's own process, because a launcher such as `sh -c` can outlive it and start another. */
async function agentProcessOf(call: Call, terminal: TerminalHandle): Promise<ProcessIdentity | null> {
  const foreground = terminal.exited ? null : foregroundOf(terminal.pid);
  const found = foreground && agentProcessIn(foreground, await agentPrograms(call));
  return found && identify(found.pid);
}

/** The agent process in a terminal. Waits for one that has just been launched. */
export async function requireAgentProcess(call: Call, terminal: TerminalHandle): Promise<ProcessIdentity> {
  const look = async () => {
    await terminal.refresh();
    if (terminal.exited) throw terminalExited(terminal);
    return agentProcessOf(call, terminal);
  };
  const timeoutMs = hasAgent(terminal, null) ? STARTUP_TIMEOUT_MS : 0;
  const agent = await pollFor(look, { timeoutMs, maxPauseMs: 200, signal: call.signal });
  if (agent) return agent;
  throw new LeasemuxError(
    'bad_input',
    `No coding agent is running in ${terminal.address}. Nothing was sent.`,
    `To see what is, run: lmx read ${shellWord(terminal.address)}`,
  );
}

/** False while it is suspended, or behind another program. Throws once it can no longer come back. */
export async function isInForeground(
  call: Call,
  terminal: TerminalHandle,
  agent: ProcessIdentity,
): Promise<boolean> {
  if ((await agentProcessOf(call, terminal)) === agent) return true;
  // After an exec, the same process runs another program.
  const wasReplaced = foregroundOf(terminal.pid)?.pid === pidOf(agent);
  if (!terminal.exited && !wasReplaced && !isProvenDead(agent)) return false;
  throw new LeasemuxError(
    'terminal_exited',
    `The agent in ${terminal.address} has exited.`,
    `Run: lmx read ${shellWord(terminal.address)}`,
  );
}

interface PromptToSend {
  text: string;
  agent: ProcessIdentity;
  fence?: number;
  /** Whether it is this prompt's turn. Also asked while the write lock is held. */
  isNext(): boolean;
  /** Called before the first byte is typed. Returns false to send nothing. */
  claim?(): boolean;
  /** Called, still under the write lock, if the gate refused the first write after `claim`. */
  unclaim?(): void;
}

async function obstacleTo(
  call: Call,
  terminal: TerminalHandle,
  prompt: PromptToSend,
): Promise<Obstacle | undefined> {
  await terminal.refresh();
  if (!(await isInForeground(call, terminal, prompt.agent))) return 'background';
  await applyExpiry(call, terminal);
  const { status } = await statusOf(call, terminal);
  if (!isFree(status)) return obstacleByStatus[status] ?? 'unknown';
  const { lease, activity } = terminal;
  if (lease.grant && lease.grant.holder !== call.actor) return 'lease';
  // The gate lets the user's own writes through, but the user did not choose this moment.
  if (activity.typing || activity.browsing) return 'typing';
  const agent = await runningAgent(call, terminal);
  const frame = (await framesOf(call, [terminal])).get(terminal);
  if (!agent || !frame) return 'unknown';
  if (readInputBox(agent.rules, frame)?.trim()) return 'draft';
  return prompt.isNext() ? undefined : 'queue';
}

const passingObstacle = (error: unknown) =>
  isFailure(error) && error.details.typed === undefined ? obstacleByCode[error.code] : undefined;

function claimingFirst(write: Write, prompt: PromptToSend): Write {
  let isClaimed = false;
  return async (input) => {
    if (isClaimed) return write(input);
    if (prompt.claim?.() === false)
      throw new LeasemuxError('terminal_busy', 'The prompt is no longer queued.', 'Run: lmx queue ls');
    isClaimed = true;
    await write(input).catch((error: unknown) => {
      if (passingObstacle(error)) prompt.unclaim?.();
      throw error;
    });
  };
}

/** If it returns an obstacle, nothing was typed. */
export async function sendIfFree(
  call: Call,
  terminal: TerminalHandle,
  prompt: PromptToSend,
): Promise<Attempt> {
  // The first check keeps a caller that polls from taking the lock each time.
  const early = await obstacleTo(call, terminal, prompt);
  if (early) return { obstacle: early };
  try {
    return await asWriter<Attempt>(call, terminal, { fence: prompt.fence }, async (write) => {
      // Read before the check, so that the delivery, which follows this pid, cannot reach a later agent.
      const agent = await runningAgent(call, terminal);
      const obstacle = await obstacleTo(call, terminal, prompt);
      if (obstacle || !agent) return { obstacle: obstacle ?? 'background' };
      const delivery = new AgentDelivery(call, terminal, agent, claimingFirst(write, prompt));
      return { outcome: await delivery.deliver({ text: prompt.text, keys: ['Enter'] }) };
    });
  } catch (error) {
    const obstacle = passingObstacle(error);
    if (obstacle) return { obstacle };
    throw error;
  }
}

export const wasSubmitted = (outcome: SendOutcome) => outcome === 'submitted' || outcome === 'queued';

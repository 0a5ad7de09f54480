import type { Evidence } from '../../agents/classify.js';
import { conversationIdAt } from '../../agents/launching.js';
import type { Call } from '../../context.js';
import { isAgent } from '../../leases/lease-state.js';
import { orUnknown, UNKNOWN } from '../../system/processes.js';
import { conversationOf } from '../../terminals/answer/conversation.js';
import type { TerminalHandle } from '../../terminals/handle.js';
import { policyFor } from '../../terminals/policy.js';
import { lastCommandOf } from '../../terminals/shell/last-command.js';
import { foregroundShell } from '../../terminals/shell/state.js';
import { describeTerminal, statusOf } from '../../terminals/status/status.js';
import type { Terminal } from '../../types.js';
import { portsIn } from '../../workspaces/activity.js';
import { activeTerminal, requireReachable, resolveTarget, type TargetRef } from '../../workspaces/resolve.js';

export interface StatusResult extends Pick<Terminal, 'status' | 'agent' | 'since' | 'exitCode' | 'failure'> {
  evidence: Evidence[];
  /** Null unless the agent's conversation is known. */
  conversationId: string | null;
  /** The title that the agent gave its conversation. */
  title: string | null;
  /** What its dialog asks, or the prompt at which an agent's command waits. */
  question: string | null;
  /** The TCP ports that its processes listen on. Null if the system cannot tell. */
  ports: number[] | null;
  /** The exit status of its shell's last command, or of its program. Null if none is known to have ended. */
  lastExitCode: number | null;
}

/** While a program runs, this is the status of the command before it. */
function lastStatusInShell(terminal: TerminalHandle): number | null {
  const command = orUnknown(() => lastCommandOf(terminal, foregroundShell(terminal)?.pid ?? terminal.pid));
  return command === UNKNOWN ? null : (command?.status ?? null);
}

export async function status(call: Call, ref: TargetRef): Promise<StatusResult> {
  const resolved = await resolveTarget(call, ref, 'session');
  const { workspace } = resolved;
  const terminal = activeTerminal(resolved);
  requireReachable(call, terminal);
  await policyFor(call, terminal, workspace.root, 'look');
  await call.userFile('agents');
  const detected = await statusOf(call, terminal);
  const described = await describeTerminal(call, terminal, detected);
  const { agent, since, exitCode, failure } = described;
  const conversation = agent || terminal.record?.codingAgent ? await conversationOf(call, terminal) : null;
  const question = detected.asks?.question ?? detected.asks?.inputRequest?.prompt ?? null;
  // A title can quote a prompt, so it needs the same masking as output.
  const canRead =
    !(conversation?.title || question || failure) ||
    !isAgent(call.actor) ||
    (await policyFor(call, terminal, workspace.root, 'read').then(Boolean, () => false));
  const ports = portsIn(call, new Map([[terminal, workspace]]));
  return {
    status: described.status,
    agent,
    since,
    exitCode,
    evidence: detected.evidence,
    conversationId: conversation?.id ?? conversationIdAt(terminal.folders.root),
    title: canRead ? (conversation?.title ?? null) : null,
    question: canRead ? question : null,
    ports: ports && (ports.get(terminal) ?? []),
    lastExitCode: terminal.exited ? exitCode : lastStatusInShell(terminal),
    ...(failure && { failure: canRead ? detected.failure : failure }),
  };
}

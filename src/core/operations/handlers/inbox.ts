import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { inboxEntries, type InboxItem } from '../../format/inbox.js';
import { isAgent } from '../../leases/lease-state.js';
import { listApprovals } from '../../profiles/approval-list.js';
import type { SendOutcome } from '../../terminals/input/message.js';
import { checkText, send } from '../../terminals/input/send.js';
import { inputRequestOf } from '../../terminals/status/input-request.js';
import { statusOf } from '../../terminals/status/status.js';
import type { Terminal, Workspace } from '../../types.js';
import { listWorkspaces } from '../../workspaces/list.js';
import { visiblePrompts } from '../../workspaces/queue/visible.js';
import { type TargetRef, terminalToChange, terminalToView } from '../../workspaces/resolve.js';

/** A listing shows an agent no text from a screen. Asking to read it checks the profile, and loads its secrets for masking. */
async function addWhatItAsks(call: Call, { name }: Workspace, listed: Terminal): Promise<void> {
  if (listed.status !== 'blocked' && listed.status !== 'running' && !listed.failure) return;
  const target = `${name}:${listed.paneId ?? listed.name}`;
  const readable = await terminalToView(call, { target }, 'read').catch(() => null);
  if (!readable) return;
  const { asks, failure } = await statusOf(call, readable.terminal);
  Object.assign(listed, asks, listed.failure && failure && { failure });
}

export async function inbox(call: Call): Promise<{ items: InboxItem[]; warnings: string[] }> {
  const workspaces = await listWorkspaces(call);
  if (isAgent(call.actor))
    for (const workspace of workspaces)
      for (const terminal of workspace.terminals) await addWhatItAsks(call, workspace, terminal);
  const entries = inboxEntries({
    workspaces,
    approvals: listApprovals(call).approvals,
    undelivered: (await visiblePrompts(call)).filter(({ state }) => state === 'failed'),
  });
  return { items: entries.map(({ item }) => item), warnings: [] };
}

/** Unlike `send`, it cannot type a password at the shell's prompt after the command has timed out. */
export async function reply(
  call: Call,
  { text, secret, ...ref }: TargetRef & { text: string; secret?: boolean },
): Promise<{ outcome: SendOutcome }> {
  checkText(text);
  if (/[\r\n]/.test(text))
    throw new LeasemuxError('bad_input', 'The answer has a line break.', 'Nothing was sent. Type one line.');
  const { terminal, policy } = await terminalToChange(call, ref);
  const request = await inputRequestOf(terminal);
  if (!request || (secret && !request.secret)) {
    throw new LeasemuxError(
      'not_allowed',
      `${terminal.address} is no longer waiting for ${secret ? 'a password' : 'input'}.`,
      'Nothing was sent. Look at the terminal first.',
    );
  }
  return { outcome: await send(call, terminal, { text, keys: ['Enter'] }, policy) };
}

reply.isPrivate = () => Promise.resolve(true);

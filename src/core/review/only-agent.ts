// The agent that gets a checkout's prompt when `--to` names none.
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { statusesOf } from '../terminals/status/status.js';
import type { ReviewedCheckout } from './checkout.js';

/** Throws unless exactly one is running. `note` ends the error's message, and `retry` ends its hint if there is none. */
export async function onlyAgentIn(
  call: Call,
  { workspaces, worktree }: ReviewedCheckout,
  { note, retry = 'try again' }: { note?: string; retry?: string } = {},
): Promise<TerminalHandle> {
  const statuses = await statusesOf(
    call,
    workspaces.flatMap(({ terminals }) => terminals),
  );
  const agents = [...statuses].flatMap(([terminal, { agent }]) =>
    agent && !terminal.exited ? terminal : [],
  );
  const ending = `running in ${worktree.path}.${note ? ` ${note}` : ''}`;
  if (!agents[0])
    throw new LeasemuxError('not_found', `No coding agent is ${ending}`, `Start one there, and ${retry}.`);
  if (agents.length === 1) return agents[0];
  const addresses = agents.map(({ address }) => address);
  throw new LeasemuxError(
    'ambiguous_target',
    `${agents.length} coding agents are ${ending}`,
    `Use --to with one of: ${addresses.join(', ')}`,
    { agents: addresses },
  );
}

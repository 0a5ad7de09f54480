import { type Command, InvalidArgumentError, Option } from 'commander';
import type { AgentOptions } from '../core/operations/agent-authority.js';
import type { AuthorityOptions } from '../core/operations/authority.js';

/** A reply's fixed fields need room too. */
const MIN_REPLY_BYTES = 2000;
const units: Record<string, number> = { '': 1, k: 1000, ki: 1024, m: 1000 ** 2, mi: 1024 ** 2 };

function parseSize(text: string): number {
  const [, count, unit = ''] = /^(\d{1,9})([km]i?)?b?$/.exec(text.toLowerCase()) ?? [];
  const bytes = Number(count) * (units[unit] ?? NaN);
  if (bytes >= MIN_REPLY_BYTES) return bytes;
  throw new InvalidArgumentError(
    `It must be at least ${MIN_REPLY_BYTES} bytes, such as 20000, 50KB or 256KiB.`,
  );
}

export function addMcpCommand(program: Command, globals: () => AuthorityOptions): void {
  program
    .command('mcp')
    .description("Serve terminals to an agent over MCP, for the current directory's workspace")
    .addOption(
      new Option('--scope <scope>', 'what the agent may see and touch')
        .choices(['own', 'workspace'])
        .default('own'),
    )
    .addOption(
      new Option('--backend <backend>', 'pty needs no tmux').choices(['tmux', 'pty']).default('tmux'),
    )
    .option('--profile <profile>', "confine the agent's terminals to this profile")
    .option(
      '--max-reply <size>',
      'the most bytes of JSON in one reply (default: 10KB for a coding agent, else 256KiB of output)',
      parseSize,
    )
    .addHelpText('after', '\nExample:\n  lmx mcp --as reviewer --profile workspace-write')
    .action(async ({ maxReply, ...flags }: AgentOptions & { maxReply?: number }) => {
      const { createAgentAuthority } = await import('../core/operations/agent-authority.js');
      const authority = await createAgentAuthority({ ...globals(), ...flags });
      const { serveMcp } = await import('./mcp/server.js');
      await serveMcp(authority, maxReply);
      await authority.close();
      // Calls that are still waiting have nobody left to answer.
      process.exit(0);
    });
}

import { type Command, InvalidArgumentError, Option } from 'commander';
import { formatBytes, limits } from '../core/limits.js';
import type { AgentOptions } from '../core/operations/agent-authority.js';
import type { AuthorityOptions } from '../core/operations/authority.js';

/** Leaves room for the fields that every reply has. */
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
      new Option('--scope <scope>', 'which terminals the agent may access')
        .choices(['own', 'workspace'])
        .default('own'),
    )
    .addOption(
      new Option('--backend <backend>', 'where terminals run; pty works without tmux')
        .choices(['tmux', 'pty'])
        .default('tmux'),
    )
    .option('--profile <profile>', "restrict the agent's terminals with this profile")
    .option(
      '--max-reply <size>',
      `the maximum size of one JSON reply (default: ${limits.agentReplyBytes} bytes for a coding agent, otherwise ${formatBytes(limits.replyBytes)} of output)`,
      parseSize,
    )
    .addHelpText('after', '\nExample:\n  lmx mcp --as reviewer --profile workspace-write')
    .action(async ({ maxReply, ...flags }: AgentOptions & { maxReply?: number }) => {
      const { isInAgentSandbox, relayMcp } = await import('./mcp/relay.js');
      // The flags are ignored there: the server outside got its own at the agent's launch.
      if (isInAgentSandbox()) return relayMcp().then(() => process.exit(0));
      const { createAgentAuthority } = await import('../core/operations/agent-authority.js');
      const authority = await createAgentAuthority({ ...globals(), ...flags });
      const { serveMcp } = await import('./mcp/server.js');
      await serveMcp(authority, maxReply);
      await authority.close();
      // Pending calls would keep the process alive, and their client has gone.
      process.exit(0);
    });
}

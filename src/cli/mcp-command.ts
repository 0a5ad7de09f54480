import { type Command, Option } from 'commander';
import type { AgentOptions } from '../core/operations/agent-authority.js';
import type { AuthorityOptions } from '../core/operations/authority.js';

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
    .addHelpText('after', '\nExample:\n  lmx mcp --as reviewer --profile workspace-write')
    .action(async (flags: AgentOptions) => {
      const { createAgentAuthority } = await import('../core/operations/agent-authority.js');
      const authority = await createAgentAuthority({ ...globals(), ...flags });
      const { serveMcp } = await import('./mcp/server.js');
      await serveMcp(authority);
      await authority.close();
      // Calls that are still waiting have nobody left to answer.
      process.exit(0);
    });
}

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect } from 'vitest';
import { lmxArgv } from './world.js';

/** The SDK's real client, on the built server. A tool's failure rejects with its error. */
export async function connectAgent(
  world,
  args = [],
  { cwd = world.dir('api'), env = {}, name = 'test', argv = lmxArgv } = {},
) {
  const [command, ...start] = argv;
  const transport = new StdioClientTransport({
    command,
    args: [...start, 'mcp', ...args],
    cwd,
    env: { ...world.env, ...env },
  });
  const client = new Client({ name, version: '0' });
  const protocolErrors = [];
  client.onerror = (error) => protocolErrors.push(error);
  await client.connect(transport);
  world.cleanups.push(() => client.close());

  async function call(tool, input = {}, options = {}) {
    const { content, structuredContent, isError } = await client.callTool(
      { name: tool.startsWith('sys_') ? tool : `sys_terminal_${tool}`, arguments: input },
      undefined,
      options,
    );
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    if (isError) throw Object.assign(new Error(structuredContent.error), structuredContent);
    return structuredContent;
  }

  /** The tools, bound to one terminal. */
  const at = (naming) => {
    const use = (tool, input, options) => call(tool, { ...naming, ...input }, options);
    return Object.assign(use, { run: (command, more) => use('run', { command, ...more }) });
  };

  async function launch(session = 's1', terminal = 'bash', more = {}) {
    const bound = at({ terminal, session });
    return Object.assign(bound, { launched: await bound('launch', more) });
  }

  return { client, pid: transport.pid, protocolErrors, call, at, launch };
}

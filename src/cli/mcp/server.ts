import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import manifest from '../../../package.json' with { type: 'json' };
import { asFailure, LeasemuxError } from '../../core/errors.js';
import { limits } from '../../core/limits.js';
import type { AgentAuthority } from '../../core/operations/agent-authority.js';
import { tooManyOperations } from '../../core/operations/authority.js';
import { CallOrder } from '../../core/operations/order.js';
import { pinningPaneIds } from './pane-ids.js';
import { messageTooLarge } from '../../core/operations/remote/protocol.js';
import { boundedInput } from './bounded-input.js';
import { type Arguments, type Tool, tools } from './tools.js';

const RENEW_MS = 5000;
const PROGRESS_MS = 1000;

const instructions =
  'Persistent terminals that the developer shares with you. Launch one (terminal "bash", any session key), then use sys_terminal_run. ' +
  'The developer can take a terminal at any time; every error carries a hint with the next step.';

function reply(content: object, isError = false): CallToolResult {
  return {
    content: [{ type: 'text', text: JSON.stringify(content) }],
    structuredContent: { ...content },
    ...(isError && { isError }),
  };
}

// The core's hints name CLI commands, which a model may have no way to run.
const hints: Partial<Record<LeasemuxError['code'], string>> = {
  lease_held: 'Wait for it: call sys_terminal_lease with action "acquire" and wait_ms, then go on.',
  instance_mismatch: 'Nothing was done. Pane ids have changed: call sys_terminal_list for the new ones.',
  approval_required:
    'Nothing was run. Tell the developer, then make the same call again with approval_wait_ms.',
  terminal_busy:
    'Wait for it with sys_terminal_wait, answer it with sys_terminal_send, or stop it with sys_terminal_signal.',
  terminal_exited: 'Read its last output with sys_terminal_read, or start it again with sys_terminal_launch.',
};

function failureReply(error: unknown): CallToolResult {
  const { code, message, hint, details } = asFailure(error);
  return reply({ ...details, error: message, code, hint: hints[code] ?? hint }, true);
}

function toolFor(name: string, args: Arguments): Tool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool)
    throw new LeasemuxError(
      'bad_input',
      `There is no tool "${name}".`,
      `The tools are: ${tools.map((one) => one.name).join(', ')}`,
    );
  const stray = Object.keys(args).find((key) => !Object.hasOwn(tool.properties, key));
  if (stray === undefined) return tool;
  throw new LeasemuxError(
    'bad_input',
    `${name} takes no "${stray}".`,
    `It takes: ${Object.keys(tool.properties).join(', ')}`,
  );
}

function createServer(authority: AgentAuthority, stopping: AbortSignal): Server {
  const server = new Server(
    { name: manifest.name, version: manifest.version },
    { capabilities: { tools: {} }, instructions },
  );
  const order = new CallOrder();
  const call = pinningPaneIds(authority.call);

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(({ name, title, description, properties, required, annotations }) => ({
      name,
      title,
      description,
      annotations,
      inputSchema: { type: 'object' as const, properties, required, additionalProperties: false },
    })),
  }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
    const { name, arguments: args = {}, _meta: { progressToken } = {} } = params;
    const startedAt = Date.now();
    const reportProgress = () => {
      if (progressToken === undefined) return;
      const progress = Math.round((Date.now() - startedAt) / 100) / 10;
      extra
        .sendNotification({
          method: 'notifications/progress',
          params: { progressToken, progress, message: `${progress} s so far` },
        })
        .catch(() => undefined);
    };
    const ticker = setInterval(reportProgress, PROGRESS_MS);
    // The client's cancellation interrupts a run. Our own exit must not: the terminal stays for the person.
    const cancellation = new AbortController();
    extra.signal.addEventListener('abort', () => stopping.aborted || cancellation.abort());
    try {
      const tool = toolFor(name, args);
      if (order.pending >= limits.pendingOperations) throw tooManyOperations();
      const result = await order.run(authority.terminalKey(args), tool.manner, (onBegun) =>
        tool.run(
          {
            socket: authority.socket,
            call: (operation, input) => call(operation, input, { signal: cancellation.signal, onBegun }),
          },
          args,
        ),
      );
      return reply(result);
    } catch (error) {
      return failureReply(error);
    } finally {
      clearInterval(ticker);
    }
  });
  return server;
}

/** Serves on stdio until the client goes or a signal comes, then gives up its leases. */
export async function serveMcp(authority: AgentAuthority): Promise<void> {
  const stopping = new AbortController();
  const stopped = new Promise((resolve) => stopping.signal.addEventListener('abort', resolve));
  const stop = () => stopping.abort();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
  process.stdin.on('end', stop).on('error', stop);
  process.stdout.on('error', stop);

  // A failure here, such as tmux being away, shows in the next call that it affects.
  const attend = (leaving: boolean) => authority.call('attend', { leaving }).catch(() => undefined);
  let attending = attend(false);
  const timer = setInterval(() => void (attending = attend(false)), RENEW_MS);

  const server = createServer(authority, stopping.signal);
  server.onclose = stop;
  const refuse = (id: string | number) =>
    void transport.send({ jsonrpc: '2.0', id, result: failureReply(messageTooLarge()) });
  const transport = new StdioServerTransport(boundedInput(process.stdin, refuse), process.stdout, {
    maxBufferSize: Infinity,
  });
  await server.connect(transport);
  await stopped;
  clearInterval(timer);
  await attending;
  await attend(true);
}

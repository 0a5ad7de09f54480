import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import manifest from '../../../package.json' with { type: 'json' };
import { LeasemuxError } from '../../core/errors.js';
import { limits } from '../../core/limits.js';
import type { AgentAuthority } from '../../core/operations/agent-authority.js';
import { tooManyOperations } from '../../core/operations/authority.js';
import { HeldLeases } from '../../core/operations/held-leases.js';
import { CallOrder } from '../../core/operations/order.js';
import { pinningPaneIds } from './pane-ids.js';
import { messageTooLarge } from '../../core/operations/remote/protocol.js';
import { boundedInput } from './bounded-input.js';
import { failureReply, isCodingAgent, reply } from './reply.js';
import { type Arguments, type Tool, tools } from './tools.js';

const RENEW_MS = 5000;
const PROGRESS_MS = 1000;

const instructions =
  'Persistent terminals that the developer shares with you. Launch one (terminal "bash", any session key), then use sys_terminal_run. ' +
  'The developer can take a terminal at any time; every error carries a hint with the next step.';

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

interface Serving {
  authority: AgentAuthority;
  leases: HeldLeases;
  stopping: AbortSignal;
  /** The limit on a reply for this client. Infinity leaves only the operations' own limit on output. */
  maxReplyFor: (clientName: string | undefined) => number;
}

function createServer({ authority, leases, stopping, maxReplyFor }: Serving): Server {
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
    const maxReply = maxReplyFor(server.getClientVersion()?.name);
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
      const key = authority.terminalKey(args);
      const guarded = leases.guard(call, key);
      const result = await order.run(key, tool.concurrency, (onBegun) =>
        tool.run(
          {
            socket: authority.socket,
            maxReply,
            call: (operation, input) => guarded(operation, input, { signal: cancellation.signal, onBegun }),
          },
          args,
        ),
      );
      return reply(result, maxReply);
    } catch (error) {
      return failureReply(error, maxReply);
    } finally {
      clearInterval(ticker);
    }
  });
  return server;
}

/** Serves on stdio until the client goes or a signal comes, then gives up its leases. */
export async function serveMcp(authority: AgentAuthority, maxReply?: number): Promise<void> {
  const stopping = new AbortController();
  const stopped = new Promise((resolve) => stopping.signal.addEventListener('abort', resolve));
  const stop = () => stopping.abort();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
  process.stdin.on('end', stop).on('error', stop);
  process.stdout.on('error', stop);

  const isInAgentPane = maxReply === undefined && (await authority.isInAgentPane());
  const maxReplyFor = (clientName: string | undefined) =>
    maxReply ?? (isInAgentPane || isCodingAgent(clientName) ? limits.agentReplyBytes : Infinity);

  const leases = new HeldLeases(authority);
  let renewing = leases.renew();
  const timer = setInterval(() => void (renewing = leases.renew()), RENEW_MS);

  const server = createServer({ authority, leases, stopping: stopping.signal, maxReplyFor });
  server.onclose = stop;
  const refuse = (id: string | number) =>
    void transport.send({ jsonrpc: '2.0', id, result: failureReply(messageTooLarge(), Infinity) });
  const transport = new StdioServerTransport(boundedInput(process.stdin, refuse), process.stdout, {
    maxBufferSize: Infinity,
  });
  await server.connect(transport);
  await stopped;
  clearInterval(timer);
  await renewing;
  await leases.releaseAll();
}

import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import manifest from '../../../package.json' with { type: 'json' };
import { asFailure } from '../../core/errors.js';
import { limits } from '../../core/limits.js';
import type { AgentAuthority } from '../../core/operations/agent-authority.js';
import { tooManyOperations } from '../../core/operations/authority.js';
import { HeldLeases } from '../../core/operations/held-leases.js';
import { CallOrder } from '../../core/operations/order.js';
import { messageTooLarge } from '../../core/operations/remote/protocol.js';
import { boundedInput } from './bounded-input.js';
import { translateError, translateWarnings } from './hints.js';
import { pinPaneIds } from './pane-ids.js';
import { failureReply, isCodingAgent, reply } from './reply.js';
import { signalToolsListed } from './startup-signal.js';
import { tools } from './tools.js';

const RENEW_MS = 5000;
const PROGRESS_MS = 1000;
const MAX_QUOTED_NAME = 128;

const instructions =
  'Persistent terminals that the user shares with you. Launch one (terminal "bash", any session key), then use sys_terminal_run. ' +
  'The user can take a terminal at any time; every error carries a hint with the next step.';

// The SDK sends an error's `code`. Its own McpError would add a prefix to the message, which clients add again.
function unknownTool(name: string): Error {
  const names = tools.map((tool) => tool.name);
  const message = `There is no tool "${name.slice(0, MAX_QUOTED_NAME)}". The tools are: ${names.join(', ')}`;
  return Object.assign(new Error(message), { code: ErrorCode.InvalidParams });
}

interface ServerOptions {
  authority: AgentAuthority;
  leases: HeldLeases;
  stopping: AbortSignal;
  /** The maximum reply size for a client. With Infinity, only the operations' own output limit applies. */
  maxReplyFor: (clientName: string | undefined) => number;
}

function createServer({ authority, leases, stopping, maxReplyFor }: ServerOptions): Server {
  const server = new Server(
    { name: manifest.name, version: manifest.version },
    { capabilities: { tools: {} }, instructions },
  );
  const order = new CallOrder();
  const call = pinPaneIds(authority.call);

  server.setRequestHandler(ListToolsRequestSchema, () => {
    signalToolsListed(server);
    return {
      tools: tools.map(({ name, title, description, properties, required, annotations }) => ({
        name,
        title,
        description,
        annotations,
        inputSchema: { type: 'object' as const, properties, required, additionalProperties: false },
      })),
    };
  });

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
    const { name, arguments: args = {}, _meta: { progressToken } = {} } = params;
    const maxReply = maxReplyFor(server.getClientVersion()?.name);
    const tool = tools.find((candidate) => candidate.name === name);
    if (!tool) throw unknownTool(name);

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
    // A client's cancellation interrupts a run. Server shutdown must not, because the user keeps the terminal.
    const cancellation = new AbortController();
    extra.signal.addEventListener('abort', () => stopping.aborted || cancellation.abort());
    try {
      const run = tool.prepare(args);
      if (order.pending >= limits.pendingOperations) throw tooManyOperations();
      const key = authority.terminalKey(args);
      const guarded = leases.guard(call, key);
      const result = await order.run(key, tool.concurrency, (onBegun) =>
        run({
          socket: authority.socket,
          maxReply,
          call: (operation, input) => guarded(operation, input, { signal: cancellation.signal, onBegun }),
        }),
      );
      return reply(translateWarnings(result, tool), maxReply);
    } catch (error) {
      return failureReply(translateError(asFailure(error), tool, args), maxReply);
    } finally {
      clearInterval(ticker);
    }
  });
  return server;
}

/** Serves on stdio until the client disconnects or a signal arrives, then releases its leases. */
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

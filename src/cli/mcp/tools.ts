// Each tool exposes an operation, with names and descriptions that suit a model.
import { oneOf, text } from '../../core/config/validators.js';
import { LeasemuxError } from '../../core/errors.js';
import { operations } from '../../core/operations/table.js';
import { noExitCode } from '../../core/run-failures.js';
import { statuses, type Terminal } from '../../core/types.js';
import { answerTool } from './answer-tool.js';
import { argument, mandatory, toolArgument, type Values } from './arguments.js';
import { launchAgentTool } from './launch-agent-tool.js';
import { promptTool } from './prompt-tool.js';
import { firstItems } from './reply.js';
import { DEFAULT_TIMEOUT_MS, defineTool, destructive, idempotent, readOnly, type Tool } from './tool.js';

/** Bytes reserved for the fields around a reply's text. `wait` needs more, as it also describes the terminal. */
const FIELD_BYTES = 500;
const WAIT_FIELD_BYTES = 1500;

const maxTextBytes = (maxReply: number, fieldBytes = FIELD_BYTES) =>
  maxReply === Infinity ? undefined : maxReply - fieldBytes;

const launch = operations.launch.parameters;
const run = operations.run.parameters;
const send = operations.send.parameters;
const read = operations.read.parameters;
const wait = operations.wait.parameters;
const signal = operations.signal.parameters;
const acquire = operations['lease.acquire'].parameters;
const handoff = operations['lease.handoff'].parameters;

const ignoreEmpty = true;
const target = {
  terminal: toolArgument(launch.target.kind, 'A declared terminal. "bash" always exists.', { ignoreEmpty }),
  session: argument(
    launch.session,
    'Any key that you choose, such as "main". Each key is a separate terminal.',
    { ignoreEmpty },
  ),
  address: toolArgument(
    run.target.kind,
    'Instead of terminal and session: the address of a terminal that you did not launch.',
    { ignoreEmpty },
  ),
};
const timeout = argument(run.timeout, `How long to wait. Default ${DEFAULT_TIMEOUT_MS}.`, {
  name: 'timeout_ms',
});
const approvalWait = argument(
  run.wait,
  "If the command needs the user's approval, how long to wait for it.",
  { name: 'approval_wait_ms' },
);

/** Replaces the arguments that name a terminal with the operation's `target` and `session`. */
function withTarget<V extends Values<typeof target>>({ terminal, session, address, ...rest }: V) {
  if (address && !terminal && !session) return { ...rest, target: address };
  if (terminal && session && !address) return { ...rest, target: `:${terminal}`, session };
  throw new LeasemuxError(
    'bad_input',
    'Name the terminal with terminal and session, or with address alone.',
    'Call sys_terminal_list to see the terminals.',
  );
}

function sandboxFields(socket: string | null, { sandboxed }: Terminal) {
  return { has_os_env: sandboxed, tmux_socket: sandboxed ? null : socket };
}

function listEntry(socket: string | null, terminal: Terminal) {
  const { address, command, status, lease, own: key } = terminal;
  return {
    terminal: key?.terminal ?? terminal.name,
    session: key?.session ?? null,
    address,
    command,
    running: status !== 'exited',
    ...sandboxFields(socket, terminal),
    status,
    lease,
  };
}

export const tools: Tool[] = [
  defineTool({
    name: 'sys_terminal_launch',
    title: 'Launch a terminal',
    description:
      'Start a persistent terminal that the user can watch and take over. Call this before the other tools. ' +
      'Launching one that is already running is harmless. Use a second session key for a server or watcher.',
    operations: ['launch'],
    arguments: {
      terminal: mandatory(target.terminal),
      session: mandatory(target.session),
      cwd: argument(
        launch.cwd,
        "A directory inside the workspace, if the terminal's declaration allows it. Otherwise use cd.",
      ),
      sandbox: argument(launch.sandbox, "Overrides the sandbox, if the terminal's declaration allows it."),
      wait: approvalWait,
    },
    concurrency: 'serial',
    annotations: idempotent,
    async run(context, values) {
      const { outcome, terminal } = await context.call('launch', withTarget(values));
      return {
        terminal: values.terminal,
        session: values.session,
        address: terminal.address,
        status: outcome,
        ...sandboxFields(await context.socket(), terminal),
      };
    },
  }),
  defineTool({
    name: 'sys_terminal_run',
    title: 'Run a command',
    description:
      'Run a shell command and get its output and exit code. Prefer this to send. cd, variables and functions persist. Check reason: ' +
      '"waiting_for_input" needs an answer through send, or from the user if it is a password; after "timeout" the command is still running, so use wait with exit, or signal. ' +
      'If truncated, pass cursor to read for the rest.',
    operations: ['run'],
    arguments: {
      ...target,
      command: argument(run.command, 'A command line. Multiple lines and here-documents are fine.'),
      timeout,
      wait: approvalWait,
    },
    concurrency: 'serial',
    annotations: destructive,
    async run({ call, maxReply }, values) {
      const result = await call('run', {
        timeout: DEFAULT_TIMEOUT_MS,
        ...withTarget(values),
        maxJsonBytes: maxTextBytes(maxReply),
      });
      // A model may read any reply that is not an error as a success.
      if (result.failure) throw noExitCode(result.failure, { ...result, message: undefined });
      return result;
    },
  }),
  defineTool({
    name: 'sys_terminal_send',
    title: 'Type into a terminal',
    description:
      'Type literal text, then press keys. For answering prompts and driving interactive programs; it does not wait or return output. ' +
      'lease_held means that the user has taken the terminal: wait for it with sys_terminal_lease.',
    operations: ['send'],
    arguments: {
      ...target,
      text: argument(send.text, 'Typed exactly as given.'),
      keys: argument(
        send.keys,
        'Space-separated key names, such as "C-c" or "Down Enter". Default "Enter"; "" presses none.',
      ),
      wait: approvalWait,
    },
    concurrency: 'serial',
    annotations: destructive,
    async run({ call }, { keys = 'Enter', ...values }) {
      // The operation presses Enter after text by default.
      const isDefault = keys === 'Enter' && values.text;
      const { outcome } = await call('send', { ...withTarget(values), keys: isDefault ? undefined : keys });
      return { status: 'sent', outcome };
    },
  }),
  defineTool({
    name: 'sys_terminal_read',
    title: 'Read a terminal',
    description:
      "Get the terminal's screen as text, or with a cursor the next page of a long or unfinished output.",
    operations: ['read'],
    arguments: {
      ...target,
      scrollback: argument(read.scrollback, 'Lines of history to include.'),
      cursor: argument(read.cursor, 'A cursor returned by run, wait or read.', { ignoreEmpty }),
    },
    concurrency: 'serial',
    annotations: readOnly,
    async run({ call, maxReply }, values) {
      const { text: screen, ...paging } = await call('read', {
        ...withTarget(values),
        maxJsonBytes: maxTextBytes(maxReply),
      });
      return { screen, ...paging };
    },
  }),
  defineTool({
    name: 'sys_terminal_wait',
    title: 'Wait for something',
    description:
      'Wait for exactly one of match, status, quiet_ms and exit. Use this instead of sleeping and reading again.',
    operations: ['wait'],
    arguments: {
      ...target,
      match: argument(
        wait.match,
        'A JavaScript regular expression, tested on the output since the last input.',
      ),
      status: argument(wait.status, `One or more of these, separated by commas: ${statuses.join(', ')}.`),
      quiet: argument(wait.quiet, 'Until the screen has not changed for this long.', { name: 'quiet_ms' }),
      exit: argument(wait.exit, 'Until the running command ends. Returns its exit code.'),
      timeout,
    },
    concurrency: 'watching',
    annotations: readOnly,
    run: ({ call, maxReply }, values) =>
      call('wait', {
        timeout: DEFAULT_TIMEOUT_MS,
        ...withTarget(values),
        maxJsonBytes: maxTextBytes(maxReply, WAIT_FIELD_BYTES),
      }),
  }),
  defineTool({
    name: 'sys_terminal_signal',
    title: 'Signal the running command',
    description: "Send a signal to the terminal's foreground job. The shell keeps running.",
    operations: ['signal'],
    arguments: { ...target, signal: argument(signal.signal, 'Such as INT, TERM or KILL.') },
    concurrency: 'interrupting',
    annotations: { ...destructive, openWorldHint: false },
    run: ({ call }, values) => call('signal', withTarget(values)),
  }),
  defineTool({
    name: 'sys_terminal_list',
    title: 'List terminals',
    description: 'List the terminals that you can use, with their status and who holds each.',
    operations: ['ls'],
    arguments: { cursor: toolArgument(text, 'The cursor returned with a truncated list.', { ignoreEmpty }) },
    concurrency: 'watching',
    annotations: readOnly,
    async run(context, { cursor }) {
      const { workspaces } = await context.call('ls', {});
      const socket = await context.socket();
      const terminals = workspaces.flatMap((workspace) => workspace.terminals);
      const start = cursor ? terminals.findIndex(({ address }) => address === cursor) : 0;
      if (start === -1)
        throw new LeasemuxError(
          'bad_input',
          'That cursor is no longer in the list.',
          'List again without it.',
        );
      const rest = terminals.slice(start).map((terminal) => listEntry(socket, terminal));
      const page = firstItems(rest, context.maxReply - FIELD_BYTES);
      const next = rest[page.length];
      return { ...(next && { truncated: true, cursor: next.address }), terminals: page };
    },
  }),
  defineTool({
    name: 'sys_terminal_close',
    title: 'Close a terminal',
    description:
      'Close a terminal, and end everything that runs in it. Closing one that is already closed is harmless.',
    operations: ['kill'],
    arguments: target,
    concurrency: 'interrupting',
    annotations: { ...destructive, idempotentHint: true, openWorldHint: false },
    async run({ call }, values) {
      const { outcome, ...rest } = await call('kill', withTarget(values));
      return {
        terminal: values.terminal ?? values.address,
        session: values.session ?? null,
        status: outcome,
        ...rest,
      };
    },
  }),
  defineTool({
    name: 'sys_terminal_lease',
    title: 'Acquire, release or hand off a terminal',
    description:
      'One actor at a time may type into a leased terminal. You hold what you launch. After lease_held, acquire with wait_ms to wait for your turn.',
    operations: ['lease.acquire', 'lease.release', 'lease.handoff'],
    arguments: {
      ...target,
      action: mandatory(toolArgument(oneOf('acquire', 'release', 'handoff'), 'What to do.')),
      to: argument(handoff.to, 'For handoff: the actor that receives the lease.', {
        onlyForAction: 'handoff',
      }),
      wait: argument(acquire.wait, 'For acquire: how long to wait in the queue.', {
        name: 'wait_ms',
        onlyForAction: 'acquire',
      }),
    },
    concurrency: 'serial',
    annotations: idempotent,
    run({ call }, { action, ...values }) {
      const input = withTarget(values);
      if (action === 'acquire') return call('lease.acquire', { ...input, attended: true });
      if (action === 'handoff') return call('lease.handoff', { ...input, ttl: '5m' });
      return call('lease.release', input);
    },
  }),
  launchAgentTool,
  promptTool,
  answerTool,
];

// Each tool is an operation under the names and words that suit a model.
import { LeasemuxError } from '../../core/errors.js';
import type { Authority } from '../../core/operations/authority.js';
import type { Concurrency } from '../../core/operations/order.js';
import type { Input } from '../../core/operations/table.js';
import { type Status, statuses, type Terminal } from '../../core/types.js';
import { noExitCode } from '../../core/run-failures.js';
import { firstItems } from './reply.js';

export type Arguments = Record<string, unknown>;

export interface Session {
  call: Authority['call'];
  socket(): Promise<string | null>;
  /** The most bytes of JSON in the reply, or Infinity. */
  maxReply: number;
}

export interface Tool {
  name: string;
  title: string;
  description: string;
  properties: Record<string, object>;
  required?: string[];
  concurrency: Concurrency;
  annotations: {
    readOnlyHint: boolean;
    destructiveHint: boolean;
    idempotentHint: boolean;
    openWorldHint: boolean;
  };
  run(session: Session, args: Arguments): Promise<object>;
}

/** Below the minute after which most clients give up on a call. */
const DEFAULT_TIMEOUT_MS = 45_000;

/** Room for the fields around a reply's text. `wait` also describes the terminal. */
const FIELD_BYTES = 500;
const WAIT_FIELD_BYTES = 1500;

const roomFor = (maxReply: number, fieldBytes = FIELD_BYTES) =>
  maxReply === Infinity ? undefined : maxReply - fieldBytes;

const text = (description: string) => ({ type: 'string', description });
const integer = (description: string) => ({ type: 'integer', minimum: 0, description });
const choice = (description: string, values: readonly string[]) => ({
  type: 'string',
  enum: values,
  description,
});

const own = {
  terminal: text('A declared terminal. "bash" always exists.'),
  session: text('Any key that you choose, such as "main". Each key is a separate terminal.'),
};
const naming = {
  ...own,
  address: text('In place of terminal and session: the address of a terminal that you did not launch.'),
};
const timeout = { timeout_ms: integer(`How long to wait. Default ${DEFAULT_TIMEOUT_MS}.`) };

const approval = {
  approval_wait_ms: integer("If the command needs the developer's approval, how long to wait for it."),
};

const looks = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };
const arranges = { ...looks, readOnlyHint: false };
const acts = { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true };

function targetOf({ terminal, session, address }: Arguments): { target: string; session?: string } {
  if (typeof address === 'string' && address && !terminal && !session) return { target: address };
  if (typeof terminal === 'string' && typeof session === 'string' && !address)
    return { target: `:${terminal}`, session };
  throw new LeasemuxError(
    'bad_input',
    'Name the terminal with terminal and session, or with address alone.',
    'sys_terminal_list shows them.',
  );
}

function placement(socket: string | null, { sandboxed }: Terminal) {
  return { has_os_env: sandboxed, tmux_socket: sandboxed ? null : socket };
}

function listed(socket: string | null, terminal: Terminal) {
  const { address, command, status, lease, own: key } = terminal;
  return {
    terminal: key?.terminal ?? terminal.name,
    session: key?.session ?? null,
    address,
    command,
    running: status !== 'exited',
    ...placement(socket, terminal),
    status,
    lease,
  };
}

// The operations check every value, so the casts below only carry them there.
export const tools: Tool[] = [
  {
    name: 'sys_terminal_launch',
    title: 'Launch a terminal',
    description:
      'Start a persistent terminal that the developer can watch and take over. Call this before the other tools. ' +
      'Launching one that already runs is harmless. Use a second session key for a server or watcher.',
    properties: {
      ...own,
      cwd: text(
        'A directory inside the workspace, if the terminal is declared to allow that. Otherwise use cd.',
      ),
      sandbox: choice('Only if the terminal is declared to allow it.', ['none', 'linux_bwrap']),
      ...approval,
    },
    required: ['terminal', 'session'],
    concurrency: 'serial',
    annotations: arranges,
    async run(session, args) {
      const { outcome, terminal } = await session.call('launch', {
        ...targetOf(args),
        cwd: args.cwd,
        sandbox: args.sandbox,
        wait: args.approval_wait_ms,
      } as Input<'launch'>);
      return {
        terminal: args.terminal,
        session: args.session,
        address: terminal.address,
        status: outcome,
        ...placement(await session.socket(), terminal),
      };
    },
  },
  {
    name: 'sys_terminal_run',
    title: 'Run a command',
    description:
      'Run a shell command and get its output and exit code. Prefer this to send. cd, variables and functions persist. Check reason: ' +
      '"waiting_for_input" wants an answer through send; after "timeout" the command is still running, so use wait with exit, or signal. ' +
      'If truncated, pass cursor to read for the rest.',
    properties: {
      ...naming,
      command: text('A command line. Several lines and here-documents are fine.'),
      ...timeout,
      ...approval,
    },
    required: ['command'],
    concurrency: 'serial',
    annotations: acts,
    async run({ call, maxReply }, args) {
      const result = await call('run', {
        ...targetOf(args),
        command: args.command,
        wait: args.approval_wait_ms,
        timeout: args.timeout_ms ?? DEFAULT_TIMEOUT_MS,
        maxJsonBytes: roomFor(maxReply),
      } as Input<'run'>);
      // A model may take any reply that is no error for a success.
      if (result.failure) throw noExitCode(result.failure, { ...result, message: undefined });
      return result;
    },
  },
  {
    name: 'sys_terminal_send',
    title: 'Type into a terminal',
    description:
      'Type literal text, then press keys. For answering prompts and driving interactive programs; it does not wait or return output. ' +
      'lease_held means that the developer has taken the terminal: wait for it with sys_terminal_lease.',
    properties: {
      ...naming,
      text: text('Typed exactly as given.'),
      keys: text(
        'Key names with spaces between, such as "C-c" or "Down Enter". Default "Enter"; "" presses none.',
      ),
      ...approval,
    },
    concurrency: 'serial',
    annotations: acts,
    async run({ call }, args) {
      const keys = args.keys ?? 'Enter';
      const { outcome } = await call('send', {
        ...targetOf(args),
        text: args.text,
        wait: args.approval_wait_ms,
        keys: keys === 'Enter' && args.text ? undefined : keys,
      } as Input<'send'>);
      return { status: 'sent', outcome };
    },
  },
  {
    name: 'sys_terminal_read',
    title: 'Read a terminal',
    description:
      "Get the terminal's screen as text, or with a cursor the next page of a long or unfinished output.",
    properties: {
      ...naming,
      scrollback: integer('Lines of history to include.'),
      cursor: text('As run, wait or read returned it.'),
    },
    concurrency: 'serial',
    annotations: looks,
    async run({ call, maxReply }, args) {
      const { text: screen, ...paging } = await call('read', {
        ...targetOf(args),
        scrollback: args.scrollback,
        cursor: args.cursor || undefined,
        maxJsonBytes: roomFor(maxReply),
      } as Input<'read'>);
      return { screen, ...paging };
    },
  },
  {
    name: 'sys_terminal_wait',
    title: 'Wait for something',
    description:
      'Wait for exactly one of match, status, quiet_ms and exit. Use this in place of sleeping and reading again.',
    properties: {
      ...naming,
      match: text('A JavaScript regular expression, tested on the output since the last input.'),
      status: text(`One or more, with commas between, of: ${statuses.join(', ')}.`),
      quiet_ms: integer('Until the screen has not changed for this long.'),
      exit: { type: 'boolean', description: 'Until the running command ends. Gives its exit code.' },
      ...timeout,
    },
    concurrency: 'watching',
    annotations: looks,
    run: ({ call, maxReply }, args) =>
      call('wait', {
        ...targetOf(args),
        match: args.match as string | undefined,
        status: args.status as Status[] | undefined,
        quiet: args.quiet_ms as number | undefined,
        exit: args.exit as boolean | undefined,
        timeout: (args.timeout_ms ?? DEFAULT_TIMEOUT_MS) as number,
        maxJsonBytes: roomFor(maxReply, WAIT_FIELD_BYTES),
      }),
  },
  {
    name: 'sys_terminal_signal',
    title: 'Signal the running command',
    description: "Send a signal to the terminal's foreground job. The shell stays.",
    properties: { ...naming, signal: text('Such as INT, TERM or KILL.') },
    required: ['signal'],
    concurrency: 'interrupting',
    annotations: { ...acts, openWorldHint: false },
    run: ({ call }, args) => call('signal', { ...targetOf(args), signal: args.signal } as Input<'signal'>),
  },
  {
    name: 'sys_terminal_list',
    title: 'List terminals',
    description: 'List the terminals that you can use, with their status and who holds each.',
    properties: { cursor: text('If the list was truncated: as that call returned it.') },
    concurrency: 'watching',
    annotations: looks,
    async run(session, { cursor }) {
      const { workspaces } = await session.call('ls', {});
      const socket = await session.socket();
      const terminals = workspaces.flatMap((workspace) => workspace.terminals);
      const start = cursor ? terminals.findIndex(({ address }) => address === cursor) : 0;
      if (start === -1)
        throw new LeasemuxError('bad_input', 'That cursor is not in the list now.', 'List again without it.');
      const rest = terminals.slice(start).map((terminal) => listed(socket, terminal));
      const page = firstItems(rest, session.maxReply - FIELD_BYTES);
      const next = rest[page.length];
      return { ...(next && { truncated: true, cursor: next.address }), terminals: page };
    },
  },
  {
    name: 'sys_terminal_close',
    title: 'Close a terminal',
    description:
      'Close a terminal, and end everything that runs in it. Closing one that has gone is harmless.',
    properties: naming,
    concurrency: 'interrupting',
    annotations: { ...acts, idempotentHint: true, openWorldHint: false },
    async run({ call }, args) {
      const { outcome, ...rest } = await call('kill', targetOf(args));
      return {
        terminal: args.terminal ?? args.address,
        session: args.session ?? null,
        status: outcome,
        ...rest,
      };
    },
  },
  {
    name: 'sys_terminal_lease',
    title: 'Acquire, release or hand off a terminal',
    description:
      'One actor at a time may type into a leased terminal. You hold what you launch. After lease_held, acquire with wait_ms to wait for your turn.',
    properties: {
      ...naming,
      action: choice('What to do.', ['acquire', 'release', 'handoff']),
      to: text('For handoff: the actor that gets it.'),
      wait_ms: integer('For acquire: how long to queue.'),
    },
    required: ['action'],
    concurrency: 'serial',
    annotations: arranges,
    run({ call }, args) {
      const ref = targetOf(args);
      if (args.action === 'acquire')
        return call('lease.acquire', { ...ref, wait: args.wait_ms as number | undefined, attended: true });
      if (args.action === 'handoff')
        return call('lease.handoff', { ...ref, to: args.to as string, ttl: '5m' });
      if (args.action === 'release') return call('lease.release', ref);
      throw new LeasemuxError(
        'bad_input',
        'action must be acquire, release or handoff.',
        'Give one of them.',
      );
    },
  },
];

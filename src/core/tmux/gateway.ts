import { LeasemuxError } from '../errors.js';
import type { Environment } from '../system/environment.js';
import { execute, executeBlocking, executeInTerminal } from '../system/execute.js';
import { findProgram } from '../system/files.js';
import { pause } from '../system/waiting.js';
import { requireSupported, serverMismatch, tmuxMissing } from './availability.js';
import type { Socket } from './socket.js';
import { type Command, toArgv } from './syntax.js';

const TIMEOUT_MS = 10_000;
const noServer = /^(no server running on|error connecting to .* \((No such file|Connection refused))/m;
const noTarget = /^(can't find|no such) (session|window|pane)/m;
const lostServer = /server exited unexpectedly|lost server|protocol version mismatch/;

export interface Reply {
  /** `failed` means that tmux rejected a command, and skipped the rest of the list. */
  outcome: 'done' | 'failed' | 'no_server';
  stdout: string;
  stderr: string;
}

export interface RequestOptions {
  input?: string;
  /** True if the list is safe to retry. Otherwise, a request that gets no reply has an unknown outcome. */
  repeatable?: boolean;
}

/** The gateway to one tmux server. It runs one client process for each list of commands. */
export class Tmux {
  private found: string | undefined;

  /** A server that we start inherits `env`. With `blocks`, clients are run synchronously. */
  constructor(
    readonly socket: Socket,
    readonly env: Environment,
    readonly blocks = false,
  ) {}

  get isInstalled(): boolean {
    return (this.found ??= findProgram('tmux', this.env) ?? undefined) !== undefined;
  }

  get program(): string {
    if (!this.isInstalled || !this.found) throw tmuxMissing(this.env);
    return this.found;
  }

  /** Throws only if tmux cannot be reached or does not reply. */
  async request(
    commands: readonly Command[],
    { input, repeatable = false }: RequestOptions = {},
  ): Promise<Reply> {
    const runClient = this.blocks ? executeBlocking : execute;
    for (let attempt = 1; ; attempt++) {
      const { status, stdout, stderr, timedOut } = await runClient(this.program, this.argv(commands), {
        env: this.env,
        timeoutMs: TIMEOUT_MS,
        input,
      });
      if (timedOut) throw this.noReplyError(repeatable);
      if (status === 0) return { outcome: 'done', stdout, stderr };
      if (noServer.test(stderr)) return { outcome: 'no_server', stdout, stderr: stderr.trim() };
      if (!lostServer.test(stderr)) return { outcome: 'failed', stdout, stderr: stderr.trim() };
      if (!repeatable) throw this.noReplyError(false);
      // An exiting server gives the same error as a version mismatch, but only briefly, so retry first.
      if (attempt === 5) throw serverMismatch(this.program, await this.checkedVersion(), this.socket.path);
      await pause(attempt * 25);
    }
  }

  /** Like `request`, but returns stdout and throws if a command fails. */
  async run(commands: readonly Command[], options?: RequestOptions): Promise<string> {
    const reply = await this.request(commands, options);
    if (reply.outcome === 'done') return reply.stdout;
    throw await this.failure(reply);
  }

  async failure(reply: Reply): Promise<LeasemuxError> {
    if (noTarget.test(reply.stderr)) {
      const message = `The target has closed: ${reply.stderr}.`;
      return new LeasemuxError('not_found', message, 'Run: lmx ls');
    }
    await this.checkedVersion();
    return new LeasemuxError(
      'tmux_unavailable',
      `tmux failed: ${reply.stderr || 'it gave no reason'}.`,
      `Check the server with: tmux -S ${this.socket.path} list-sessions`,
    );
  }

  async checkedVersion(): Promise<string> {
    const { stdout } = await execute(this.program, ['-V'], { env: this.env, timeoutMs: TIMEOUT_MS });
    requireSupported(stdout.trim(), 'program', this.env);
    return stdout.trim();
  }

  /** Runs a client on our own terminal, until it detaches. */
  interact(flags: readonly string[], commands: readonly Command[], signal?: AbortSignal) {
    return executeInTerminal(this.program, [...flags, ...this.argv(commands)], { env: this.env, signal });
  }

  // Without -u, a client with no UTF-8 locale turns accents and tabs into underscores.
  argv(commands: readonly Command[]): string[] {
    return ['-u', ...(this.socket.isDefault ? [] : ['-S', this.socket.path]), ...toArgv(commands)];
  }

  private noReplyError(repeatable: boolean): LeasemuxError {
    const cause = `The tmux server at ${this.socket.path} did not answer`;
    return repeatable
      ? new LeasemuxError('tmux_unavailable', `${cause}.`, 'If it is suspended, resume it with kill -CONT.')
      : new LeasemuxError(
          'outcome_unknown',
          `${cause}, so the change may or may not have been made.`,
          'Check the terminal before you try again.',
        );
  }
}

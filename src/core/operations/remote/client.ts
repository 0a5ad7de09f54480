import { type Host, hostNamed } from '../../config/hosts.js';
import { readUserFileText } from '../../config/user-file.js';
import type { Context } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { ceilingNames } from '../../profiles/ceiling.js';
import { randomHex } from '../../system/digest.js';
import { executeInTerminal } from '../../system/execute.js';
import { requireTerminalToAttach } from '../../system/tty.js';
import { throwIfCancelled } from '../../system/waiting.js';
import { PERSON, type Workspace } from '../../types.js';
import type { CallOptions, Operation } from '../definition.js';
import { Channel } from './channel.js';
import type { Request } from './protocol.js';
import { commandOn, unreachable } from './ssh.js';

/** What the client needs to know about an operation. The host validates the rest. */
interface RemoteOperation extends Pick<Operation, 'effect'> {
  name: string;
}

export const listOperation: RemoteOperation = { name: 'ls', effect: 'read' };

/** An older host reports an operation or parameter that it does not know as bad input. */
function withUpgradeHint(host: Host, error: unknown): unknown {
  if (
    !isFailure(error, 'bad_input') ||
    !/^There is no operation "|^\S+ (?:takes no|has no parameter) "/.test(error.message)
  )
    return error;
  const message = `The leasemux on ${host.name} cannot do this. ${error.message}`;
  return new LeasemuxError('bad_input', message, `Upgrade leasemux on ${host.name}.`);
}

/** Sends operations to one host, which authorises and runs them. Reconnects on demand. */
export class HostClient {
  private readonly host: Host;
  private connecting: Promise<Channel> | undefined;
  private isClosed = false;

  constructor(
    private readonly context: Context,
    hostName: string,
    private readonly socket: string | undefined,
  ) {
    this.host = hostNamed(context.paths, hostName);
  }

  async call(
    actor: string,
    { name, effect }: RemoteOperation,
    input: unknown,
    options: CallOptions,
  ): Promise<object> {
    if (name === 'attach' && actor === PERSON)
      return this.attach(input as { target: string; instance?: string }, options);
    if (name === 'lease.acquire' && (input as { pid?: unknown }).pid !== undefined) {
      throw new LeasemuxError(
        'bad_input',
        'Cannot use --pid with --host: the host cannot monitor a process on this machine.',
        'Use --ttl instead.',
      );
    }
    const names = ceilingNames({ ...this.context, actor });
    // Every change gets an id, so that a retry after a lost connection cannot apply it twice.
    const operationId = effect === 'change' ? (options.operationId ?? `remote-${randomHex(16)}`) : undefined;
    const limits =
      names.length > 0 ? { names, file: readUserFileText(this.context.paths)?.text ?? '' } : undefined;
    const request: Request = { name, input, actor, socket: this.socket, operationId, limits };

    const channel = await this.connected();
    throwIfCancelled(options.signal);
    return channel.call(request, options).catch((error: unknown) => {
      if (error !== channel.failure) throw withUpgradeHint(this.host, error);
      return operationId
        ? this.retryChange(request, options)
        : this.connected().then((reconnected) => reconnected.call(request, options));
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    (await this.connecting?.catch(() => undefined))?.close();
  }

  private async connected(): Promise<Channel> {
    const { connecting } = this;
    const last = await connecting?.catch(() => undefined);
    if (this.isClosed) throw unreachable(this.host, 'the connection was closed', 'Retry the command.');
    if ((!last || last.failure) && this.connecting === connecting) {
      this.connecting = commandOn(this.context, this.host, ['serve']).then(
        (argv) => new Channel(this.host, argv, this.context.tmux.env),
      );
    }
    const channel = await (this.connecting as Promise<Channel>);
    await channel.ready;
    return channel;
  }

  private async retryChange(request: Request, options: CallOptions): Promise<object> {
    const unknown = new LeasemuxError(
      'outcome_unknown',
      `The connection to ${this.host.name} was lost, so the ${request.name} may or may not have happened.`,
      `Use --operation-id ${request.operationId} to retry without doing it twice.`,
      { operationId: request.operationId },
    );
    const channel = await this.connected().catch(() => Promise.reject(unknown));
    // If the first request never arrived, a retry would start an operation that the caller has cancelled.
    if (options.signal?.aborted) throw unknown;
    return channel
      .call(request, options)
      .catch((error: LeasemuxError) => Promise.reject(error === channel.failure ? unknown : error));
  }

  // The target is resolved over the channel, so that only tmux's own ids go into the remote command line.
  private async attach(
    { target, instance }: { target: string; instance?: string },
    options: CallOptions,
  ): Promise<object> {
    const [workspace] = (
      (await this.call(PERSON, listOperation, { target }, options)) as { workspaces: Workspace[] }
    ).workspaces;
    const paneId = (workspace?.terminals.find(({ active }) => active) ?? workspace?.terminals[0])?.paneId;
    if (!paneId)
      throw new LeasemuxError('not_found', `${target} has no pane to attach to.`, 'Open it first.');
    requireTerminalToAttach();
    const words = [
      'attach',
      paneId,
      '--instance',
      instance ?? workspace?.instance ?? '',
      ...(this.socket ? ['--socket', this.socket] : []),
    ];
    const [program = '', ...args] = await commandOn(this.context, this.host, words, true);
    const { status, stderr } = await executeInTerminal(program, args, {
      env: this.context.tmux.env,
      signal: options.signal,
    });
    if (status === 0) return { outcome: 'detached' };
    throw unreachable(
      this.host,
      `attach exited with status ${status ?? 'unknown'}${stderr && ` (${stderr.trim()})`}`,
      'The terminal is still running on the host. Attach again.',
    );
  }
}

import type { Host } from '../../config/hosts.js';
import type { Context } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { limits } from '../../limits.js';
import { type LineProcess, spawnLineProcess } from '../../system/line-process.js';
import type { CallOptions } from '../definition.js';
import {
  HEARTBEAT_MS,
  encode,
  parseHostMessage,
  type HostMessage,
  messageTooLarge,
  PROTOCOL,
  type Request,
} from './protocol.js';
import { replyTooLarge, explainFailure, explainHostError, unreachable, versionMismatch } from './ssh.js';

const HANDSHAKE_TIMEOUT_MS = 15_000;
const IDLE_TIMEOUT_MS = 5 * HEARTBEAT_MS;

interface Pending extends Pick<CallOptions, 'onProgress' | 'onPartial'> {
  resolve(result: object): void;
  reject(error: LeasemuxError): void;
}

/** One connection to a host's lmx, shared by concurrent calls. It cannot be reused after a failure. */
export class Channel {
  /** Settles when the handshake succeeds or fails. Nothing is sent before that. */
  readonly ready: Promise<object>;
  failure: LeasemuxError | undefined;
  private readonly transport: LineProcess;
  // The host's hello message is treated as the reply to call 0.
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;
  private watchdog: NodeJS.Timeout | undefined;

  constructor(
    private readonly host: Host,
    argv: readonly string[],
    env: Context['env'],
  ) {
    this.ready = new Promise((resolve, reject) => this.pending.set(0, { resolve, reject }));
    this.transport = spawnLineProcess(argv, env, {
      onLine: (line) => this.onMessage(parseHostMessage(line)),
      onData: (unfinishedBytes) => this.onPartialLine(unfinishedBytes),
      onEnd: (status, stderr) =>
        this.fail(
          this.pending.has(0)
            ? explainFailure(host, status, stderr)
            : unreachable(host, 'the connection was lost', 'Retry the command.'),
        ),
    });
    this.resetWatchdog(HANDSHAKE_TIMEOUT_MS);
  }

  /** Rejects with `this.failure` if the connection is lost. */
  call(request: Request, { signal, onProgress, onPartial }: CallOptions): Promise<object> {
    if (this.failure) return Promise.reject(this.failure);
    const id = ++this.lastId;
    const line = encode({ id, request });
    if (Buffer.byteLength(line) > limits.messageBytes) return Promise.reject(messageTooLarge());
    const cancel = () => this.transport.write(encode({ cancel: id }));
    signal?.addEventListener('abort', cancel);
    this.transport.write(line);
    return new Promise<object>((resolve, reject) =>
      this.pending.set(id, { resolve, reject, onProgress, onPartial }),
    ).finally(() => signal?.removeEventListener('abort', cancel));
  }

  close(): void {
    this.fail(unreachable(this.host, 'the connection was closed', 'Retry the command.'));
  }

  private onPartialLine(bytes: number): void {
    if (bytes > limits.hostAnswerBytes) this.fail(replyTooLarge(this.host));
    else if (!this.pending.has(0) && !this.failure) this.resetWatchdog(IDLE_TIMEOUT_MS);
  }

  private onMessage(message: HostMessage | null): void {
    if (!message || this.failure) return;
    this.resetWatchdog(IDLE_TIMEOUT_MS);
    if ('hello' in message) {
      const { protocol, version } = message.hello;
      if (protocol === PROTOCOL) this.takePending(0)?.resolve(message.hello);
      else
        this.fail(
          versionMismatch(
            this.host,
            `its lmx is version ${version}, which uses protocol ${protocol} instead of ${PROTOCOL}`,
          ),
        );
    } else if ('progress' in message) {
      this.pending.get(message.id)?.onProgress?.(message.progress);
    } else if ('partial' in message) {
      this.pending.get(message.id)?.onPartial?.(message.partial);
    } else if ('result' in message) {
      this.takePending(message.id)?.resolve(message.result);
    } else if ('error' in message) {
      this.takePending(message.id)?.reject(
        explainHostError(this.host, LeasemuxError.fromJSON(message.error)),
      );
    }
  }

  private takePending(id: number): Pending | undefined {
    const pending = this.pending.get(id);
    this.pending.delete(id);
    return pending;
  }

  private resetWatchdog(ms: number): void {
    clearTimeout(this.watchdog);
    this.watchdog = setTimeout(
      () => this.fail(unreachable(this.host, 'it is not responding', 'Check the machine and the network.')),
      ms,
    );
  }

  private fail(failure: LeasemuxError): void {
    if (this.failure) return;
    this.failure = failure;
    clearTimeout(this.watchdog);
    // Killing ssh lets the remote lmx finish its work. With --via, the process may be that lmx, so
    // it is not killed.
    this.transport.close(!this.host.via || this.pending.has(0));
    for (const { reject } of this.pending.values()) reject(failure);
    this.pending.clear();
  }
}

import type { Host } from '../../config/hosts.js';
import type { Context } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { limits } from '../../limits.js';
import { type LineProcess, spawnLineProcess } from '../../system/line-process.js';
import type { CallOptions } from '../invoke.js';
import {
  HEARTBEAT_MS,
  encode,
  fromHost,
  type FromHost,
  messageTooLarge,
  PROTOCOL,
  type Request,
} from './protocol.js';
import { endlessAnswer, explainFailure, unreachable, versionMismatch } from './ssh.js';

const GREETING_MS = 15_000;
const SILENCE_MS = 5 * HEARTBEAT_MS;

interface Pending extends Pick<CallOptions, 'onProgress'> {
  resolve(result: object): void;
  reject(error: LeasemuxError): void;
}

/** One connection to a host's lmx, for any number of calls at once. Once it has failed it stays failed. */
export class Channel {
  /** Settles when the host has greeted us, or failed to. Until then nothing has been sent. */
  readonly ready: Promise<object>;
  failure: LeasemuxError | undefined;
  private readonly conversation: LineProcess;
  // The greeting is the answer to call 0.
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;
  private watchdog: NodeJS.Timeout | undefined;

  constructor(
    private readonly host: Host,
    argv: readonly string[],
    env: Context['env'],
  ) {
    this.ready = new Promise((resolve, reject) => this.pending.set(0, { resolve, reject }));
    this.conversation = spawnLineProcess(argv, env, {
      onLine: (line) => this.hear(fromHost(line)),
      onData: (unfinishedBytes) => this.hearPart(unfinishedBytes),
      onEnd: (status, stderr) =>
        this.fail(
          this.pending.has(0)
            ? explainFailure(host, status, stderr)
            : unreachable(host, 'the connection was lost', 'Try again.'),
        ),
    });
    this.expectWordWithin(GREETING_MS);
  }

  /** Rejects with `this.failure` if the connection is lost. */
  call(request: Request, { signal, onProgress }: CallOptions): Promise<object> {
    if (this.failure) return Promise.reject(this.failure);
    const id = ++this.lastId;
    const line = encode({ id, request });
    if (Buffer.byteLength(line) > limits.messageBytes) return Promise.reject(messageTooLarge());
    const cancel = () => this.conversation.write(encode({ cancel: id }));
    signal?.addEventListener('abort', cancel);
    this.conversation.write(line);
    return new Promise<object>((resolve, reject) =>
      this.pending.set(id, { resolve, reject, onProgress }),
    ).finally(() => signal?.removeEventListener('abort', cancel));
  }

  close(): void {
    this.fail(unreachable(this.host, 'the connection was closed', 'Try again.'));
  }

  private hearPart(bytes: number): void {
    if (bytes > limits.hostAnswerBytes) this.fail(endlessAnswer(this.host));
    else if (!this.pending.has(0) && !this.failure) this.expectWordWithin(SILENCE_MS);
  }

  private hear(message: FromHost | null): void {
    if (!message || this.failure) return;
    this.expectWordWithin(SILENCE_MS);
    if ('hello' in message) {
      const { protocol, version } = message.hello;
      if (protocol === PROTOCOL) this.settle(0)?.resolve(message.hello);
      else
        this.fail(
          versionMismatch(
            this.host,
            `its lmx is version ${version}, which speaks protocol ${protocol} and not ${PROTOCOL}`,
          ),
        );
    } else if ('progress' in message) {
      this.pending.get(message.id)?.onProgress?.(message.progress);
    } else if ('result' in message) {
      this.settle(message.id)?.resolve(message.result);
    } else if ('error' in message) {
      this.settle(message.id)?.reject(LeasemuxError.fromJSON(message.error));
    }
  }

  private settle(id: number): Pending | undefined {
    const pending = this.pending.get(id);
    this.pending.delete(id);
    return pending;
  }

  private expectWordWithin(ms: number): void {
    clearTimeout(this.watchdog);
    this.watchdog = setTimeout(
      () => this.fail(unreachable(this.host, 'it does not answer', 'Check the machine and the network.')),
      ms,
    );
  }

  private fail(failure: LeasemuxError): void {
    if (this.failure) return;
    this.failure = failure;
    clearTimeout(this.watchdog);
    // ssh is ended outright, and leaves the far end to finish. Another carrier may be that lmx itself.
    this.conversation.close(!this.host.via || this.pending.has(0));
    for (const { reject } of this.pending.values()) reject(failure);
    this.pending.clear();
  }
}

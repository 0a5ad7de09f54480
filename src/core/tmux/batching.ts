// Starting a client costs more than most command lists do, so concurrent requests can share one.
import { rmSync, writeFileSync } from 'node:fs';
import { randomHex } from '../system/digest.js';
import { type Reply, type RequestOptions, Tmux } from './gateway.js';
import { type Command, literal, when } from './syntax.js';
import { packIntoLists } from './windows.js';

interface Request {
  commands: readonly Command[];
  options: RequestOptions;
  settle(reply: Promise<Reply>): void;
}

const loadsInput = ([name, ...args]: Command) => name === 'load-buffer' && args.at(-1) === '-';

function tryWrite(path: string, text: string): boolean {
  try {
    writeFileSync(path, text, { mode: 0o600 });
    return true;
  } catch {
    return false;
  }
}

/** A gateway that sends the requests of one turn of the event loop together. Each stays as atomic as it is alone. */
export class BatchingTmux extends Tmux {
  private readonly pending: Request[] = [];

  /**
   * A client has one stdin, so text to paste can share a client only by way of a short-lived file. Without a private
   * `folder` for those, it is sent alone.
   */
  constructor(
    private readonly inner: Tmux,
    private readonly folder?: string,
  ) {
    super(inner.socket, inner.env, inner.blocks);
  }

  override get program(): string {
    return this.inner.program;
  }

  override request(commands: readonly Command[], options: RequestOptions = {}): Promise<Reply> {
    const canShare =
      options.input === undefined || (this.folder !== undefined && loadsInput(commands[0] ?? []));
    if (!canShare) return this.inner.request(commands, options);
    return new Promise((settle) => {
      if (this.pending.push({ commands, options, settle }) === 1) setImmediate(() => this.flush());
    });
  }

  private flush(): void {
    const batch = this.pending.splice(0);
    const shared = batch.length > 1 ? this.sendTogether(batch) : Promise.resolve([]);
    for (const [index, request] of batch.entries()) {
      const alone = () => this.inner.request(request.commands, request.options);
      // A shared failure does not say whose it is, so what is safe to repeat is sent again.
      const ownReply = (reply?: Reply) =>
        !reply || (reply.outcome !== 'done' && request.options.repeatable) ? alone() : reply;
      request.settle(shared.then((replies) => ownReply(replies[index])));
    }
  }

  /** A request that has done nothing, and can be sent alone, gets no reply. */
  private async sendTogether(batch: readonly Request[]): Promise<(Reply | undefined)[]> {
    const id = `leasemux-${randomHex(16)}`;
    const fileOf = (index: number) => `${this.folder}/${id}-${index}.txt`;
    // An error aborts only the body of the `if` that contains it.
    const steps = batch.map(({ commands }, index) => [
      when(
        '1',
        commands.map((one) => (loadsInput(one) ? one.with(-1, literal(fileOf(index))) : one)),
      ),
      ['display', '-p', id],
    ]);
    const [list, ...overflow] = packIntoLists(steps);
    if (!list || overflow.length > 0) return [];
    try {
      if (
        !batch.every(({ options: { input } }, index) => input === undefined || tryWrite(fileOf(index), input))
      )
        return [];
      const reply = await this.inner.request(list, {
        repeatable: batch.every(({ options }) => options.repeatable),
      });
      const outputs = reply.stdout.split(`${id}\n`);
      const couldNotLoad = (index: number) => reply.stderr.includes(`${id}-${index}.txt`);
      return batch.map((_, index) =>
        couldNotLoad(index) ? undefined : { ...reply, stdout: outputs[index] ?? '' },
      );
    } finally {
      for (const index of batch.keys()) rmSync(fileOf(index), { force: true });
    }
  }
}

export const batching = (tmux: Tmux) => (tmux instanceof BatchingTmux ? tmux : new BatchingTmux(tmux));

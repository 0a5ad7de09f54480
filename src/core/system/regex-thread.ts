// Runs a user's regular expression on another thread, which can be stopped if it backtracks without end. Meanwhile,
// the caller's thread goes on handling keys.
import type { Worker } from 'node:worker_threads';

/** The index of a line, and the start and end of the first match in it. */
export type Hit = [line: number, start: number, end: number];

/** The thread runs this function's source, so it may use nothing outside itself. */
export function hitsIn(pattern: RegExp, lines: readonly string[]): Hit[] {
  const hits: Hit[] = [];
  for (let index = 0; index < lines.length; index++) {
    const found = pattern.exec(lines[index] ?? '');
    if (found) hits.push([index, found.index, found.index + found[0].length]);
  }
  return hits;
}

const program = `
  const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');
  parentPort.on('message', (lines) => parentPort.postMessage((${hitsIn.toString()})(workerData, lines)));
`;

export class RegexThread {
  private worker: Worker | undefined;

  constructor(private readonly pattern: RegExp) {}

  /** Null if the search takes longer than `timeoutMs`, or exhausts the thread's stack. */
  async hitsIn(lines: readonly string[], timeoutMs: number): Promise<Hit[] | null> {
    const { once } = process.getBuiltinModule('node:events');
    if (!this.worker) {
      const { Worker } = process.getBuiltinModule('node:worker_threads');
      this.worker = new Worker(program, { eval: true, workerData: this.pattern, execArgv: [] });
      await once(this.worker, 'online');
    }
    this.worker.postMessage(lines);
    return once(this.worker, 'message', { signal: AbortSignal.timeout(timeoutMs) }).then(
      ([hits]) => hits as Hit[],
      () => null,
    );
  }

  async close(): Promise<void> {
    await this.worker?.terminate();
  }
}

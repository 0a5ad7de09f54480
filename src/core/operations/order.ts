/** How a call is ordered relative to the other calls on its terminal. */
export type Concurrency =
  /** Starts when all earlier calls have ended, and later ones wait for it. */
  | 'serial'
  /**
   * Starts when earlier calls have ended, but does not block later ones, which may cause what it waits for.
   */
  | 'watching'
  /** Does not wait for the end of a `run` that has started, because its purpose is to stop it. */
  | 'interrupting';

interface QueuedCall {
  ended: Promise<unknown>;
  begun: Promise<unknown>;
}

/** Runs the calls on each terminal in order. Calls on different terminals run concurrently. */
export class CallOrder {
  private readonly queues = new Map<string, QueuedCall[]>();
  pending = 0;

  async run<T>(
    terminal: string,
    concurrency: Concurrency,
    work: (onBegun: () => void) => Promise<T>,
  ): Promise<T> {
    const earlier = this.queues.get(terminal) ?? [];
    const allEnded = Promise.all(earlier.map(({ ended }) => ended));
    const ready =
      concurrency === 'interrupting'
        ? Promise.race([allEnded, ...earlier.map(({ begun }) => begun)])
        : allEnded;

    let onBegun: () => void = () => undefined;
    const begun = new Promise<void>((resolve) => (onBegun = resolve));
    const result = ready.then(() => work(onBegun));
    const queued = { begun, ended: Promise.allSettled([result]) };
    if (concurrency !== 'watching') this.queues.set(terminal, [...earlier, queued]);

    this.pending++;
    try {
      return await result;
    } finally {
      this.pending--;
      const others = this.queues.get(terminal)?.filter((other) => other !== queued) ?? [];
      if (others.length > 0) this.queues.set(terminal, others);
      else this.queues.delete(terminal);
    }
  }
}

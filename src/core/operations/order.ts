/** How a call shares its terminal with the calls around it. */
export type Concurrency =
  /** Starts when all earlier calls have ended, and later ones wait for it. */
  | 'serial'
  /** Starts in turn, but holds nobody up: what it waits for may be a later call's doing. */
  | 'watching'
  /** Need not wait for a run that has begun, because its purpose is to stop it. */
  | 'interrupting';

interface QueuedCall {
  ended: Promise<unknown>;
  begun: Promise<unknown>;
}

/** Keeps calls in order for each terminal, while different terminals go on side by side. */
export class CallOrder {
  private readonly lanes = new Map<string, QueuedCall[]>();
  pending = 0;

  async run<T>(
    terminal: string,
    concurrency: Concurrency,
    work: (onBegun: () => void) => Promise<T>,
  ): Promise<T> {
    const earlier = this.lanes.get(terminal) ?? [];
    const allEnded = Promise.all(earlier.map(({ ended }) => ended));
    const turn =
      concurrency === 'interrupting'
        ? Promise.race([allEnded, ...earlier.map(({ begun }) => begun)])
        : allEnded;

    let onBegun: () => void = () => undefined;
    const begun = new Promise<void>((resolve) => (onBegun = resolve));
    const result = turn.then(() => work(onBegun));
    const workspace = { begun, ended: Promise.allSettled([result]) };
    if (concurrency !== 'watching') this.lanes.set(terminal, [...earlier, workspace]);

    this.pending++;
    try {
      return await result;
    } finally {
      this.pending--;
      const others = this.lanes.get(terminal)?.filter((other) => other !== workspace) ?? [];
      if (others.length > 0) this.lanes.set(terminal, others);
      else this.lanes.delete(terminal);
    }
  }
}

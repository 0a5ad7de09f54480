import { LeasemuxError } from '../errors.js';

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export function pauseBlocking(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new LeasemuxError('cancelled', 'The call was cancelled.', 'Try again.');
}

export interface PollOptions {
  timeoutMs: number;
  /** The pause between attempts starts at 2 ms and backs off to this. */
  maxPauseMs?: number;
  signal?: AbortSignal;
}

/** Returns the first truthy result of `probe`, or undefined on timeout. `probe` is called at least once. */
export async function pollFor<T>(
  probe: () => T | Promise<T>,
  { timeoutMs, maxPauseMs = 50, signal }: PollOptions,
): Promise<Exclude<NonNullable<T>, false> | undefined> {
  const deadline = Date.now() + timeoutMs;
  for (let pauseMs = 2; ; pauseMs = Math.min(pauseMs * 1.4, maxPauseMs)) {
    throwIfCancelled(signal);
    const result = await probe();
    if (result) return result as Exclude<NonNullable<T>, false>;
    const remaining = deadline - Date.now();
    if (remaining <= 0) return undefined;
    await pause(Math.min(pauseMs, remaining));
  }
}

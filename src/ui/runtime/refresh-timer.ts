const INTERVAL_MS = 1000;
/** After this long without a key, every second refresh is skipped. */
const IDLE_AFTER_MS = 10_000;

/** Calls `refresh` every second while the user is typing or watching, and half as often otherwise. */
export function startRefreshTimer(
  refresh: () => void,
  isWatching: () => boolean,
): { noteKey(): void; stop(): void } {
  let keyAt = performance.now();
  let isSkipped = false;
  const timer = setInterval(() => {
    isSkipped = !isSkipped && performance.now() - keyAt > IDLE_AFTER_MS && !isWatching();
    if (!isSkipped) refresh();
  }, INTERVAL_MS);
  return { noteKey: () => (keyAt = performance.now()), stop: () => clearInterval(timer) };
}

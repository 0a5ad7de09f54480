const BEAT_MS = 1000;
/** After this long without a key, every other beat is left out. */
const REST_AFTER_MS = 10_000;

/** Calls `beat` each second while the person is at the keys or `isWatching`, and half as often otherwise. */
export function startRefreshTimer(
  beat: () => void,
  isWatching: () => boolean,
): { noteKey(): void; stop(): void } {
  let keyAt = performance.now();
  let wasLeftOut = false;
  const timer = setInterval(() => {
    wasLeftOut = !wasLeftOut && performance.now() - keyAt > REST_AFTER_MS && !isWatching();
    if (!wasLeftOut) beat();
  }, BEAT_MS);
  return { noteKey: () => (keyAt = performance.now()), stop: () => clearInterval(timer) };
}

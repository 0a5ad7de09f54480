/** The longer one still shows a change within 2 s. */
const INTERVAL_MS = { active: 1000, idle: 1800 };
const IDLE_AFTER_MS = 10_000;

/** Calls `refresh` every second while the user is typing or watching, and less often otherwise. */
export function startRefreshTimer(
  refresh: () => void,
  isWatching: () => boolean,
): { noteKey(): void; stop(): void } {
  let keyAt = performance.now();
  let timer = setTimeout(tick, INTERVAL_MS.active);
  function tick() {
    const isIdle = performance.now() - keyAt > IDLE_AFTER_MS && !isWatching();
    timer = setTimeout(tick, INTERVAL_MS[isIdle ? 'idle' : 'active']);
    refresh();
  }
  return { noteKey: () => (keyAt = performance.now()), stop: () => clearTimeout(timer) };
}

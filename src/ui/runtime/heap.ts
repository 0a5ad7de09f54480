const IDLE_MS = 3000;
const IDLE_FLAGS =
  '--optimize-for-size --semi-space-growth-factor=1 --no-parallel-scavenge --no-opt --no-sparkplug';
const ACTIVE_FLAGS =
  '--no-optimize-for-size --semi-space-growth-factor=2 --parallel-scavenge --opt --sparkplug';

/**
 * By default, the garbage from each refresh grows V8's young generation to 32 MB, and its helper threads
 * and compilers cost more than the refresh itself. Fast key handling needs all three, so they are limited
 * only while the user is idle. Returns a function to call on each key press.
 *
 * Call it after the first frame: once a flag has changed, V8 accepts no more cached code.
 */
export function keepHeapSmallWhileIdle(): () => void {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  let idle: NodeJS.Timeout | undefined;
  const enterIdle = () => {
    idle = undefined;
    setFlagsFromString(IDLE_FLAGS);
  };
  enterIdle();
  return () => {
    if (!idle) setFlagsFromString(ACTIVE_FLAGS);
    idle = idle?.refresh() ?? setTimeout(enterIdle, IDLE_MS).unref();
  };
}

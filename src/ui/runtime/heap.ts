const IDLE_MS = 3000;
const SMALL =
  '--optimize-for-size --semi-space-growth-factor=1 --no-parallel-scavenge --no-opt --no-sparkplug';
const QUICK = '--no-optimize-for-size --semi-space-growth-factor=2 --parallel-scavenge --opt --sparkplug';

/**
 * Left alone, V8 lets the garbage of each refresh grow its young generation to 32 MB, and its helper
 * threads and compilers cost more than a refresh does. Keys need all three, so they are held back
 * only while nobody types. Returns what to call on each key.
 *
 * Call it after the first frame: once a flag has changed, V8 accepts no more cached code.
 */
export function keepHeapSmallWhileIdle(): () => void {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  let idle: NodeJS.Timeout | undefined;
  const rest = () => {
    idle = undefined;
    setFlagsFromString(SMALL);
  };
  rest();
  return () => {
    if (!idle) setFlagsFromString(QUICK);
    idle = idle?.refresh() ?? setTimeout(rest, IDLE_MS).unref();
  };
}

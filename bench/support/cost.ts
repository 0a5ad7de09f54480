/** What one run of a program takes: on the clock, and of processor time with its children's. Both in milliseconds. */
export async function costOf(world, argv, options) {
  const script = 'TIMEFORMAT="%3R %3U %3S"; time "$@" >/dev/null';
  const { status, stderr } = await world.start(['bash', '--norc', '-c', script, 'bash', ...argv], options);
  if (status !== 0) throw new Error(`${argv.join(' ')} failed: ${stderr}`);
  const [clock, user, system] = stderr
    .trim()
    .split('\n')
    .at(-1)
    .split(' ')
    .map((seconds) => seconds * 1000);
  return { clock, processor: user + system };
}

export const floorArgv = [process.execPath, '-e', '0'];

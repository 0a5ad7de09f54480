import { existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';

/**
 * Starts the CLI, and holds back the `nth` of its tmux clients whose arguments contain `matching`.
 * Resolves once that client is waiting, or with `isHeld` false if the CLI ended without starting it.
 */
export async function holdTmuxCall(world, args, { matching = '', nth = 1 }) {
  const steps = mkdtempSync(join(world.root, 'steps-'));
  const shim = `#!/bin/sh
case "$*" in *'${matching}'*)
  count=1
  while [ $count -le ${nth} ] && ! mkdir '${steps}'/$count 2>/dev/null; do count=$((count + 1)); done
  while [ $count = ${nth} ] && [ -d '${steps}' ] && [ ! -e '${steps}/resume' ]; do sleep 0.02; done
esac
exec '${findProgram('tmux', world.env)}' "$@"
`;
  writeFileSync(join(steps, 'tmux'), shim, { mode: 0o755 });
  const call = world.cli(['--json', ...args], { env: { PATH: `${steps}:${world.env.PATH}` } });
  const isHeld = () => existsSync(join(steps, String(nth)));
  await expect.poll(() => isHeld() || call.child.exitCode !== null).toBe(true);

  const resume = () => writeFileSync(join(steps, 'resume'), '');
  return {
    isHeld: isHeld(),
    resume,
    /** The JSON that the CLI prints once it may go on. */
    async answer() {
      resume();
      return JSON.parse((await call).stdout);
    },
    async killCaller() {
      call.child.kill('SIGKILL');
      await call;
    },
  };
}

import { stripVTControlCharacters } from 'node:util';
import { spawn } from 'node-pty';

const PATIENCE_MS = 30_000;
export const FRAME_END = '\x1b[?2026l';

/** No emulator reads this pty, because it would take longer over a frame than the program does. */
export function onPty(world, [program, ...args], { cwd = world.home, env } = {}) {
  const options = { cwd, env: { ...world.env, ...env }, cols: 120, rows: 40, name: 'xterm-256color' };
  let since = performance.now();
  const child = spawn(program, args, options);
  let output = '';
  let check;
  child.onData((data) => {
    output += data;
    check?.(performance.now());
  });
  const exited = new Promise((done) => child.onExit(() => done(performance.now() - since)));
  const stop = () => (child.kill('SIGKILL'), exited);
  world.cleanups.push(stop);
  return {
    exited,
    stop,
    press(keys) {
      output = '';
      since = performance.now();
      child.write(keys);
    },
    /** Milliseconds from the start, or the last key, until the output has the pattern and then `end`. */
    shows: (pattern, end = FRAME_END) =>
      new Promise((done, fail) => {
        const timer = setTimeout(() => fail(new Error(`No ${pattern} in: ${output}`)), PATIENCE_MS);
        check = (now) => {
          const whole = end ? output.slice(0, output.lastIndexOf(end) + 1) : output;
          if (!pattern.test(stripVTControlCharacters(whole))) return;
          clearTimeout(timer);
          check = undefined;
          done(now - since);
        };
        check(performance.now());
      }),
  };
}

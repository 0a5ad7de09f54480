import { execFile } from 'node:child_process';
import { setTimeout as pause } from 'node:timers/promises';
import xterm from '@xterm/headless';
import { spawn } from 'node-pty';
import { expect } from 'vitest';
import { pollFor } from '../../src/core/system/waiting.js';

const keys = {
  Enter: '\r',
  Esc: '\x1b',
  Tab: '\t',
  Up: '\x1b[A',
  Down: '\x1b[B',
  Left: '\x1b[D',
  prefix: '\x02',
};

/** The TUI takes keys that come faster for stray text, so they reach it at the pace of a user. */
const TUI_KEY_GAP_MS = 250;
/** Not every key changes the screen. */
const TUI_REDRAW_TIMEOUT_MS = 2000;
const TUI_READ_TIMEOUT_MS = 5000;

/** `read -t 0` tests for input without taking it. bash 3.2 cannot, and always answers no. */
const hasUnreadInput = (tty) =>
  new Promise((resolve) => {
    execFile('bash', ['-c', 'read -t 0 <"$0"', tty], { env: { PATH: process.env.PATH } }, (error) =>
      resolve(!error),
    );
  });

/** A program on a real pseudo-terminal, seen as a person would see it. */
export function startInTerminal([program, ...args], { env, cwd, columns = 120, rows = 30 }) {
  const emulator = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
  const child = spawn(program, args, { env, cwd, cols: columns, rows, name: 'xterm-256color' });
  let raw = '';
  let exit;
  child.onData((data) => {
    raw += data;
    emulator.write(data);
  });
  emulator.onData((reply) => child.write(reply));
  child.onExit((event) => (exit = event));

  const isTui = /\/lmx(\.js)?$/.test(args.at(-1) ?? '');
  let typed = Promise.resolve();
  function write(bytes) {
    if (!isTui) return child.write(bytes);
    typed = typed.then(async () => {
      if (exit) return;
      const drawn = raw.length;
      child.write(bytes);
      await pollFor(() => raw.length > drawn || exit, { timeoutMs: TUI_REDRAW_TIMEOUT_MS });
      // The TUI times a key when it reads it, and a busy one may have redrawn for another reason before that.
      await pollFor(async () => exit || !(await hasUnreadInput(child.ptsName)), {
        timeoutMs: TUI_READ_TIMEOUT_MS,
      });
      await pause(TUI_KEY_GAP_MS);
    });
  }

  const screen = () => {
    const buffer = emulator.buffer.active;
    return Array.from({ length: emulator.rows }, (_, row) =>
      buffer.getLine(buffer.baseY + row).translateToString(true),
    ).join('\n');
  };
  return {
    pid: child.pid,
    emulator,
    screen,
    raw: () => raw,
    press: (...names) => names.forEach((name) => write(keys[name] ?? name)),
    paste: (text) => write(`\x1b[200~${text}\x1b[201~`),
    sees: (expected) => expect.poll(screen).toMatch(expected),
    stopsSeeing: (expected) => expect.poll(screen).not.toMatch(expected),
    resize(newColumns, newRows) {
      emulator.resize(newColumns, newRows);
      child.resize(newColumns, newRows);
    },
    async exited() {
      await expect.poll(() => exit).toBeDefined();
      return exit.exitCode;
    },
    kill(signal = 'SIGKILL') {
      if (!exit) child.kill(signal);
    },
  };
}

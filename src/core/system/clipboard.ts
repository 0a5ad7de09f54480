import { spawn } from 'node:child_process';
import { constants, open } from 'node:fs/promises';
import { isatty } from 'node:tty';
import type { Environment } from './environment.js';
import { findProgram } from './files.js';

const TIMEOUT_MS = 3000;

/** The commands that could set the user's clipboard, best first. Over ssh they would set the wrong machine's. */
export function clipboardCommands(env: Environment, platform: string): string[][] {
  if (env.SSH_CONNECTION || env.SSH_CLIENT || env.SSH_TTY) return [];
  const x11 = [
    ['xclip', '-selection', 'clipboard'],
    ['xsel', '--clipboard', '--input'],
  ];
  return [
    ...(platform === 'darwin' ? [['pbcopy']] : []),
    ...(env.WAYLAND_DISPLAY ? [['wl-copy']] : []),
    ...(env.DISPLAY ? x11 : []),
  ];
}

/** Its output is not captured, because these programs leave a child that holds the selection and any pipe. */
function pipeTo(program: string, args: readonly string[], text: string, env: Environment): Promise<boolean> {
  return new Promise((resolve) => {
    const child = spawn(program, args, {
      env,
      cwd: '/',
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    const timer = setTimeout(() => child.kill('SIGKILL'), TIMEOUT_MS);
    const finish = (status: unknown) => {
      clearTimeout(timer);
      resolve(status === 0);
    };
    child.on('error', finish).on('exit', finish);
    child.stdin.on('error', () => undefined).end(text);
  });
}

/** False if there is no clipboard program, or each one failed. */
export async function copyToClipboard(text: string, env: Environment): Promise<boolean> {
  for (const [name = '', ...args] of clipboardCommands(env, process.platform)) {
    const program = findProgram(name, env);
    // pbcopy decodes its input in the locale's encoding.
    const locale = name === 'pbcopy' && { LC_ALL: 'en_US.UTF-8' };
    if (program && (await pipeTo(program, args, text, { ...env, ...locale }))) return true;
  }
  return false;
}

/** Asks the terminal at `device` to set its clipboard, with OSC 52. False if that is not a terminal. */
export async function copyThroughTerminal(text: string, device: string): Promise<boolean> {
  const terminal = await open(device, constants.O_WRONLY | constants.O_NOCTTY).catch(() => null);
  if (!terminal) return false;
  try {
    if (!isatty(terminal.fd)) return false;
    await terminal.writeFile(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
    return true;
  } finally {
    await terminal.close();
  }
}

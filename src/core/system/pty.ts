import type { Environment } from './environment.js';

export interface Pty {
  pid: number;
  /** The path of the terminal device. */
  tty: string;
  write(bytes: Buffer): void;
  pause(): void;
  resume(): void;
  hangUp(): void;
}

export interface PtyOptions {
  cwd: string;
  env: Environment;
  columns: number;
  rows: number;
  onOutput(bytes: Buffer): void;
  onExit(exitCode: number): void;
}

export async function startOnPty(
  [program = '', ...args]: readonly string[],
  options: PtyOptions,
): Promise<Pty> {
  const { spawn } = (await import('node-pty')).default;
  const { cwd, env, columns, rows } = options;
  const child = spawn(program, args, {
    cwd,
    env,
    cols: columns,
    rows,
    name: 'xterm-256color',
    encoding: null,
  });
  // With `encoding: null` the data is a Buffer, despite its declared type.
  child.onData((data) => options.onOutput(data as unknown as Buffer));
  child.onExit(({ exitCode, signal }) => options.onExit(signal ? 128 + signal : exitCode));
  return {
    pid: child.pid,
    tty: (child as unknown as { ptsName: string }).ptsName,
    write: (bytes) => child.write(bytes),
    pause: () => child.pause(),
    resume: () => child.resume(),
    hangUp: () => child.kill('SIGHUP'),
  };
}

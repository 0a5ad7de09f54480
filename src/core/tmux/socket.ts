import { basename, dirname, join, resolve } from 'node:path';
import type { Environment } from '../system/environment.js';
import { realPathOrNull } from '../system/files.js';

export interface Socket {
  /** The same for every spelling of the path, so it also names the server in the store. */
  path: string;
  /** tmux finds this one by itself, and makes its directory. */
  isDefault: boolean;
}

function canonical(path: string): string {
  return realPathOrNull(path) ?? join(canonical(dirname(path)), basename(path));
}

/** The socket of the server in whose pane we run. */
export function enclosingSocket(env: Environment): string | null {
  return env.TMUX ? canonical(resolve(env.TMUX.replace(/,\d+,-?\d+$/, ''))) : null;
}

export function chooseSocket(given: string | undefined, env: Environment, cwd: string): Socket {
  const named = given || env.LEASEMUX_SOCKET;
  const chosen = named ? canonical(resolve(cwd, named)) : enclosingSocket(env);
  const base = realPathOrNull(env.TMUX_TMPDIR || '/tmp') ?? '/tmp';
  const standard = canonical(join(base, `tmux-${process.getuid?.() ?? 0}`, 'default'));
  return { path: chosen ?? standard, isDefault: (chosen ?? standard) === standard };
}

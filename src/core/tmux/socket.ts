import { join, resolve } from 'node:path';
import type { Environment } from '../system/environment.js';
import { nearestRealPath, realPathOrNull } from '../system/files.js';

export interface Socket {
  /** The same for every spelling of the path, so it also names the server in the store. */
  path: string;
  /** tmux finds this one by itself, and makes its directory. */
  isDefault: boolean;
}

/** The socket of the server in whose pane we run. */
export function enclosingSocket(env: Environment): string | null {
  return env.TMUX ? nearestRealPath(resolve(env.TMUX.replace(/,\d+,-?\d+$/, ''))) : null;
}

export function chooseSocket(given: string | undefined, env: Environment, cwd: string): Socket {
  const named = given || env.LEASEMUX_SOCKET;
  const chosen = named ? nearestRealPath(resolve(cwd, named)) : enclosingSocket(env);
  const base = realPathOrNull(env.TMUX_TMPDIR || '/tmp') ?? '/tmp';
  const standard = nearestRealPath(join(base, `tmux-${process.getuid?.() ?? 0}`, 'default'));
  return { path: chosen ?? standard, isDefault: (chosen ?? standard) === standard };
}

import { LeasemuxError } from '../errors.js';
import type { Environment } from '../system/environment.js';
import { findProgram } from '../system/files.js';
import installCommands from './install-commands.json' with { type: 'json' };

function installHint(env: Environment): string {
  const manager = Object.entries(installCommands).find(([program]) => findProgram(program, env));
  return manager?.[1] ?? `${installCommands['apt-get']} (Debian, Ubuntu) or ${installCommands.brew} (macOS)`;
}

export function tmuxMissing(env: Environment): LeasemuxError {
  return new LeasemuxError(
    'tmux_unavailable',
    'tmux is not installed, or not on PATH.',
    `Install it: ${installHint(env)}`,
  );
}

/** Development builds and OpenBSD's tmux have no comparable version number, and count as new enough. */
export function isAtLeast(version: string, major: number, minor: number): boolean {
  const match = /^(?:tmux )?(?:next-)?(\d+)\.(\d+)/.exec(version);
  return !match || Number(match[1]) * 100 + Number(match[2]) >= major * 100 + minor;
}

export function requireSupported(version: string, side: 'program' | 'server', env: Environment): void {
  if (isAtLeast(version, 3, 2)) return;
  throw new LeasemuxError(
    'tmux_unavailable',
    `The tmux ${side} is version ${version.replace('tmux ', '')}, and leasemux needs 3.2a or later.`,
    side === 'program'
      ? `Upgrade tmux: ${installHint(env)}`
      : 'Upgrade tmux and restart the server when you can end its sessions, or use --socket to choose another server.',
  );
}

export const MISMATCH_HINT =
  'Put the tmux that started the server first on PATH, or restart the server when you can end its sessions.';

export function serverMismatch(program: string, version: string, socket: string): LeasemuxError {
  return new LeasemuxError(
    'tmux_unavailable',
    `${program} (${version}) cannot talk to the server at ${socket}, which probably runs another version of tmux.`,
    `Your sessions are untouched. ${MISMATCH_HINT}`,
  );
}

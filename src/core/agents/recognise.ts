import { basename } from 'node:path';
import type { Environment } from '../system/environment.js';

/** The variables that each coding agent sets for the commands that it runs. */
const markers: Readonly<Record<string, readonly string[]>> = {
  claude: ['CLAUDECODE'],
  codex: ['CODEX_THREAD_ID', 'CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED', 'CODEX_CI'],
  gemini: ['GEMINI_CLI'],
  opencode: ['OPENCODE'],
};

export const markerVariables = Object.values(markers).flat();

export function agentByMarker(env: Environment): string | null {
  return Object.keys(markers).find((agent) => markers[agent]?.some((name) => env[name])) ?? null;
}

/** The program that a process is, looking through a JavaScript runtime to its script. */
export function programName([program = '', ...args]: readonly string[]): string {
  const name = basename(program).replace(/^-/, '');
  const script = ['node', 'bun'].includes(name) ? args.find((arg) => !arg.startsWith('-')) : undefined;
  return script ? basename(script).replace(/\.[cm]?js$/, '') : name;
}

export function agentByArgv(argv: readonly string[]): string | null {
  const name = programName(argv);
  return Object.hasOwn(markers, name) ? name : null;
}

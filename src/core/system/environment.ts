import { isAbsolute, join } from 'node:path';

export type Environment = Readonly<Record<string, string | undefined>>;

export type Variables = Readonly<Record<string, string>>;

export interface Paths {
  home: string;
  config: string;
  state: string;
  cache: string;
}

export const homeFrom = (env: Environment) => env.HOME || process.getBuiltinModule('node:os').homedir();

export function pathsFrom(env: Environment): Paths {
  const home = homeFrom(env);
  // The XDG specification says to ignore a relative path.
  const base = (value: string | undefined, fallback: string) =>
    value && isAbsolute(value) ? value : join(home, fallback);
  return {
    home,
    config: join(base(env.XDG_CONFIG_HOME, '.config'), 'leasemux'),
    state: join(base(env.XDG_STATE_HOME, '.local/state'), 'leasemux'),
    cache: join(base(env.XDG_CACHE_HOME, '.cache'), 'leasemux'),
  };
}

export function without(env: Environment, isDropped: (name: string) => boolean): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isDropped(name)));
}

export function variablesOf(env: Environment): Variables {
  return Object.fromEntries(
    Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined),
  );
}

/** Environment variables that describe one terminal, shell or multiplexer, and would be wrong in another. */
const terminalSpecific = new Set(
  `TMUX TMUX_PANE TERM TERMCAP TERM_PROGRAM TERM_PROGRAM_VERSION TERM_SESSION_ID COLUMNS LINES GPG_TTY SSH_TTY
  STY ZELLIJ ZELLIJ_PANE_ID ZELLIJ_SESSION_NAME PWD OLDPWD SHLVL _ _LMX_HOOKS`.split(/\s+/),
);

/**
 * Whether a new terminal inherits this variable from its caller. Unusual names are unsafe in a tmux format.
 */
export function isPassedOn(name: string): boolean {
  return /^\w[\w%.-]*$/.test(name) && !terminalSpecific.has(name) && !name.startsWith('LEASEMUX_');
}

export function hasTruecolour(env: Environment): boolean {
  return env.COLORTERM === 'truecolor' || env.COLORTERM === '24bit';
}

export function expandHome(path: string, home: string): string {
  return path === '~' || path.startsWith('~/') ? home + path.slice(1) : path;
}

/** Expands a leading ~ and the variables that are set, as tmuxp does. Unset variables are left for the shell. */
export function expandVariables(text: string, env: Environment, home: string): string {
  return expandHome(text, home).replace(/\$(?:(\w+)|\{(\w+)\})/g, (whole, bare?: string, braced?: string) => {
    const name = bare ?? braced ?? '';
    return Object.hasOwn(env, name) ? (env[name] ?? whole) : whole;
  });
}

export function abbreviateHome(path: string, home: string): string {
  return path === home || path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

export function currentDirectory(env: Environment): string {
  try {
    return process.cwd();
  } catch {
    // The directory was deleted. That is an error only for a command that uses it.
    return env.PWD ?? '/nonexistent';
  }
}

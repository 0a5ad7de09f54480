import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashHex, randomHex } from '../../system/digest.js';
import type { Environment, Paths } from '../../system/environment.js';
import execHelper from './exec.bash?raw';
import bashHooks from './hooks.bash?raw';
import fishHooks from './hooks.fish?raw';
import zshHooks from './hooks.zsh?raw';
import bashLogin from './login.bash?raw';
import { type HookedShell, quoteFor } from './quoting.js';
import bashSaving from './saving.bash?raw';
import fishSaving from './saving.fish?raw';
import zshSaving from './saving.zsh?raw';
import bashStart from './start.bash?raw';
import fishStart from './start.fish?raw';
import zshStart from './start.zsh?raw';

const files = {
  'exec.sh': execHelper,
  'login.bash': bashLogin,
  'hooks.bash': bashHooks,
  'hooks.zsh': zshHooks,
  'hooks.fish': fishHooks,
  'saving.bash': bashSaving,
  'saving.zsh': zshSaving,
  'saving.fish': fishSaving,
  'start.bash': bashStart,
  'start.fish': fishStart,
  '.zshenv': zshStart,
};

let digest: string | undefined;

/**
 * Returns the directory of hook scripts, creating it if needed. Its name is a hash of their content, so an
 * upgrade never changes a file in use.
 */
export function installedHooks({ state }: Paths): string {
  digest ??= hashHex(JSON.stringify(files), 8);
  const directory = join(state, 'hooks', digest);
  if (existsSync(directory)) return directory;
  const temporary = `${directory}.${randomHex(8)}`;
  mkdirSync(temporary, { recursive: true, mode: 0o700 });
  for (const [name, text] of Object.entries(files))
    writeFileSync(join(temporary, name), text, { mode: 0o600 });
  try {
    renameSync(temporary, directory);
  } catch (error) {
    rmSync(temporary, { recursive: true });
    // Another process may have installed them first.
    if (!existsSync(directory)) throw error;
  }
  return directory;
}

/** The line that loads the hooks into a running shell. */
export function loadingLine(shell: HookedShell, hooks: string, stateDirectory: string): string {
  return ` source ${quoteFor(shell, join(hooks, `hooks.${shell}`))} ${quoteFor(shell, stateDirectory)}`;
}

/** The arguments and environment variables that make a shell read the user's rc files, and then our hooks. */
export function startWithHooks(
  shell: HookedShell,
  hooks: string,
  stateDirectory: string,
  env: Environment,
  login = false,
): { args: string[]; env: Record<string, string> } {
  const flags = login ? ['-l'] : [];
  switch (shell) {
    case 'bash':
      return {
        args: login ? [join(hooks, 'login.bash')] : ['--rcfile', join(hooks, 'start.bash')],
        env: { LEASEMUX_SHELL_STATE: stateDirectory },
      };
    case 'zsh':
      return {
        args: flags,
        env: { LEASEMUX_SHELL_STATE: stateDirectory, ZDOTDIR: hooks, LEASEMUX_ZDOTDIR: env.ZDOTDIR ?? '' },
      };
    case 'fish': {
      const start = `source ${quoteFor(shell, join(hooks, 'start.fish'))}`;
      return { args: [...flags, '-C', `${loadingLine(shell, hooks, stateDirectory)}; ${start}`], env: {} };
    }
  }
}

import { secretParts, secretWholeWords } from '../../redact.js';
import type { HookedShell } from './quoting.js';

/** Variables that are specific to one terminal or process, and would be wrong in another. */
const managed = [
  'LEASEMUX_* _LMX_* TMUX* SSH_* GPG_TTY COLUMNS LINES PWD SHLVL _',
  // Private variables of ours, of completions and of plugins, which hold file descriptors and the last
  // command line.
  '_[abcdefghijklmnopqrstuvwxyz_]* _ZSH_* _P9K_* P9K_* _POWERLEVEL9K_* _GITSTATUS_* GITSTATUS_*',
  // direnv keeps an encoded copy of the environment, including its secrets.
  'DIRENV_*',
];

/** Variables that each shell changes by itself, and those that register our hooks. */
const volatile: Record<HookedShell, string> = {
  // bash sets the history sizes after the rc files. Restoring them over a larger size would truncate the
  // history file.
  bash: `BASHOPTS BASHPID BASH_ALIASES BASH_ARG* BASH_CMDS BASH_COMMAND BASH_LINENO BASH_MONOSECONDS BASH_REMATCH
    BASH_SOURCE BASH_SUBSHELL BASH_XTRACEFD COMP_* COMPREPLY DIRSTACK EPOCHREALTIME EPOCHSECONDS FUNCNAME GROUPS
    HISTCMD HISTFILESIZE HISTSIZE LINENO PIPESTATUS PPID PROMPT_COMMAND RANDOM
    READLINE_* SECONDS SHELLOPTS SRANDOM`,
  zsh: `ARGC EGID ERRNO EUID GID RANDOM SECONDS TRY_BLOCK_* TTY UID USERNAME argv pipestatus precmd_functions
    preexec_functions signals zshexit_functions`,
  fish: `CMD_DURATION fish_bind_mode fish_handle_reflow fish_kill_signal fish_killring fish_pid history last_pid
    pipestatus status status_generation umask`,
};

function inAnyCase(word: string): string {
  return word.replace(/./g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}

/**
 * A `case` pattern for the variables that a shell must not save. It contains only names, `*`, `[...]` and
 * `|`.
 */
export function unsavedNames(shell: HookedShell, hidden: readonly string[]): string {
  return [
    ...[...managed, volatile[shell]].flatMap((names) => names.split(/\s+/)),
    ...secretParts.map((part) => `*${inAnyCase(part)}*`),
    ...secretWholeWords
      .map(inAnyCase)
      .flatMap((word) => [word, `${word}[0-9_]*`, `*[0-9_]${word}`, `*[0-9_]${word}[0-9_]*`]),
    // Any other glob cannot match a variable name, and the shell would interpret it as code.
    ...hidden.filter((glob) => /^[\w*]+$/.test(glob)).map((glob) => glob.replace(/\*+/g, '*')),
  ].join('|');
}

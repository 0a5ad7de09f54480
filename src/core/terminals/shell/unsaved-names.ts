import { secretParts, secretWholeWords } from '../../redact.js';
import type { HookedShell } from './quoting.js';

/** Names that belong to one terminal or process, and would be wrong in another. */
const managed = [
  'LEASEMUX_* _LMX_* TMUX* SSH_* GPG_TTY COLUMNS LINES PWD SHLVL _',
  // Ours, and those of completions and plugins, which hold descriptors and the last command line.
  '_[abcdefghijklmnopqrstuvwxyz_]* _ZSH_* _P9K_* P9K_* _GITSTATUS_* GITSTATUS_*',
  // An encoded copy of the environment, with its secrets.
  'DIRENV_*',
];

/** What each shell changes by itself, and where our hooks are. */
const volatile: Record<HookedShell, string> = {
  // bash sets the history's sizes after the rc files. Loaded over a larger size, they would cut the file short.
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

/** One `case` pattern for the variables that a shell must not save. It has only names, `*`, `[...]` and `|`. */
export function unsavedNames(shell: HookedShell, hidden: readonly string[]): string {
  return [
    ...[...managed, volatile[shell]].flatMap((names) => names.split(/\s+/)),
    ...secretParts.map((part) => `*${inAnyCase(part)}*`),
    ...secretWholeWords
      .map(inAnyCase)
      .flatMap((word) => [word, `${word}[0-9_]*`, `*[0-9_]${word}`, `*[0-9_]${word}[0-9_]*`]),
    // Anything else could match no variable, and the shell would take it for code.
    ...hidden.filter((glob) => /^[\w*]+$/.test(glob)).map((glob) => glob.replace(/\*+/g, '*')),
  ].join('|');
}

import { uncertain, script, type Step } from './steps.js';
import { anyWords, type Token } from './tokens.js';

// Variables that a shell runs by itself, or that change how it parses later lines.
const hooks = new Set(
  `PROMPT_COMMAND PS0 PS1 PS2 PS3 PS4 MAILPATH BASH_ENV BASH_ALIASES BASH_CMDS histchars HISTCHARS INPUTRC
   ZDOTDIR`.split(/\s+/),
);
// These are special only in zsh.
const zshHooks = new Set(
  `PROMPT RPROMPT RPS1 NULLCMD READNULLCMD aliases galiases saliases functions commands
   precmd_functions preexec_functions chpwd_functions`.split(/\s+/),
);
const hookFamilies = /^(BASH_FUNC_|GIT_CONFIG_(KEY_|PARAMETERS))/;
const holdsCommand = /^((GIT_)?(PAGER|EDITOR)|VISUAL|GIT_(SSH_COMMAND|SEQUENCE_EDITOR|EXTERNAL_DIFF))$/;
const choosesProgram = /^(PATH|LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES)$/;

/** The possible effects of setting a variable. */
export function assign(name: string, value: Token = anyWords): Step[] {
  if (hooks.has(name) || hookFamilies.test(name)) return [uncertain(`${name} can run commands later`)];
  if (zshHooks.has(name))
    return [{ kind: 'uncertain', reason: `${name} can run commands later`, onlyIn: 'zsh' }];
  if (holdsCommand.test(name)) return [script([value], 'sh')];
  if (!choosesProgram.test(name)) return [];
  return [{ kind: 'uncertain', reason: `${name} changes what an allowed name runs`, onlyUnderAllow: true }];
}

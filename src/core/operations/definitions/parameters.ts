// Parameters that several operations share.
import { name, toggle, word } from '../../config/validators.js';
import { optional, required } from '../definition.js';

export const targetParameters = {
  target: required('<target>', word, 'WORKSPACE:TERMINAL, :TERMINAL, WORKSPACE or a pane id'),
  instance: optional(null, name, 'fail if tmux has restarted since this instance id was listed'),
  session: optional(null, name, "which of the caller's instances of a declared terminal to use"),
};
export const anyTarget = optional('[target]', word, 'show only this workspace or terminal');
export const unattended = optional(
  '--unattended',
  toggle,
  "skip the agent's permission prompts, and run it in a sandbox",
);
export const plain = optional('--plain', toggle, 'ignore the project file');

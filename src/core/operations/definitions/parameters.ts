// The parameters that operations of several kinds have.
import { name, toggle, word } from '../../config/validators.js';
import { optional, required } from '../definition.js';

export const targetParameters = {
  target: required('<target>', word, 'WORKSPACE:TERMINAL, :TERMINAL, WORKSPACE or a pane id'),
  instance: optional(null, name, 'refuse if tmux has restarted since this instance was listed'),
  session: optional(null, name, "the caller's own instance of the declared terminal that the target names"),
};
export const anyTarget = optional('[target]', word, 'only this workspace or terminal');
export const plain = optional('--plain', toggle, 'do without the project file');

// Parameters that the operations on a git checkout share.
import { name, textThat } from '../../config/validators.js';
import { optional } from '../definition.js';

const WORKSPACE = "a workspace, or a worktree's branch (default: the current directory's checkout)";
const dir = optional('--dir <dir>', name, 'any directory in the checkout (default: the current directory)');

export const checkout = { workspace: optional('[workspace]', name, WORKSPACE), dir };
export const checkoutAsFlag = { workspace: optional('--workspace <workspace>', name, WORKSPACE), dir };
export const objectId = textThat('a git object id', (given) => /^[0-9a-f]{40,64}$/.test(given));

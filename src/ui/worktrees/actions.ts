// The keys that act on a worktree, and when each is unavailable.
import { openWorktreeForm } from '../modes/worktree.js';
import { type State, type Step, step } from '../state/model.js';
import { selected } from '../state/rows.js';

export const worktreeActions = {
  worktree(state: State): Step {
    const subject = selected(state);
    return subject ? openWorktreeForm(state, subject.workspace) : step(state);
  },
};

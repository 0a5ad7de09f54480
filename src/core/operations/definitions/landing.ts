import { name, text, toggle } from '../../config/validators.js';
import { freeText, operation, optional } from '../definition.js';
import { checkout, objectId } from './checkout-parameters.js';

const landing = () => import('../../landing/land.js');
const discarding = () => import('../handlers/discard.js');

const landParameters = {
  ...checkout,
  message: freeText(optional('-m, --message <text>', text, "the commit's or the pull request's message")),
  squash: optional('--squash', toggle, 'add the changes to the base as one commit (the default)'),
  rebase: optional('--rebase', toggle, "add the branch's commits on top of the base"),
  merge: optional('--merge', toggle, 'add a merge commit'),
  pr: optional('--pr', toggle, 'push the branch and open a pull request with gh'),
  keep: optional('--keep', toggle, 'keep the worktree, its terminals and its branch'),
  check: optional('--no-check', toggle, "do not run the project's check"),
};

export const landingOperations = {
  check: operation({
    summary: "Run the project's check in a worktree, and record the result",
    example: 'api-fix-login',
    effect: 'change',
    callers: 'anyone',
    endsWithCaller: true,
    parameters: checkout,
    load: async () => (await import('../../landing/check.js')).check,
  }),
  land: operation({
    summary: "Check a worktree's changes, add them to its base, and remove it",
    example: "api-fix-login -m 'Keep the query string'",
    effect: 'change',
    callers: 'user',
    parameters: {
      ...landParameters,
      tree: optional(null, objectId, 'the `tree` of the plan; fail if the files have changed since'),
    },
    load: async () => (await landing()).land,
  }),
  'land.plan': operation({
    summary: 'Say what land would do',
    example: null,
    effect: 'read',
    callers: 'user',
    parameters: landParameters,
    load: async () => (await landing()).showPlan,
  }),
  discard: operation({
    summary: 'Remove a worktree with its terminals and its branch, or undo that',
    example: 'api-fix-login',
    effect: 'change',
    callers: 'user',
    parameters: {
      ...checkout,
      undo: optional('--undo <branch>', name, 'bring back the discarded worktree of this branch'),
    },
    load: async () => (await discarding()).discard,
  }),
  'discard.plan': operation({
    summary: 'Say what discard would do',
    example: null,
    effect: 'read',
    callers: 'user',
    parameters: checkout,
    load: async () => (await discarding()).planDiscard,
  }),
  'worktree.discarded': operation({
    summary: 'List the discarded worktrees that can be brought back',
    example: '--json',
    effect: 'read',
    callers: 'user',
    parameters: {
      dir: optional('--dir <dir>', name, 'list only those of the repository that has this directory'),
    },
    load: async () => (await discarding()).listDiscarded,
  }),
  'worktree.fix': operation({
    summary: "Ask a worktree's agent to fix its failed check, conflict or git hook",
    example: 'api-fix-login',
    effect: 'change',
    callers: 'user',
    parameters: {
      ...checkout,
      to: optional('--to <target>', name, "the agent's terminal (default: the only agent in the checkout)"),
    },
    load: async () => (await import('../../landing/fix.js')).askToFix,
  }),
};

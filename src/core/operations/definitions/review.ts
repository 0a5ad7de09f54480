import { count, name, text, toggle } from '../../config/validators.js';
import { freeText, operation, optional, required } from '../definition.js';
import { checkout, checkoutAsFlag, objectId } from './checkout-parameters.js';
import { targetParameters } from './parameters.js';

const review = () => import('../handlers/review.js');

const reviewedVersion = {
  tree: optional(null, objectId, 'the `tree` of the diff that was reviewed (default: the current content)'),
  mergeBase: optional(null, objectId, 'the `mergeBase` of that diff'),
};

export const reviewOperations = {
  'worktree.ls': operation({
    summary: "List a repository's worktrees with their changes, checks and conflicts",
    example: '--json',
    effect: 'read',
    callers: 'anyone',
    parameters: {
      dir: optional('--dir <dir>', name, 'any directory in the repository (default: the current directory)'),
    },
    load: async () => (await import('../../review/list.js')).listWorktrees,
  }),
  diff: operation({
    summary: "Show a worktree's changes since its base, including uncommitted work",
    example: 'api-fix-login --stat',
    effect: 'read',
    callers: 'anyone',
    parameters: {
      ...checkout,
      stat: optional('--stat', toggle, 'list the changed files without their text'),
      sinceReview: optional('--since-review', toggle, 'show only what has changed since the last review'),
      maxBytes: optional(null, count, 'a lower limit on the size of the patch'),
    },
    load: async () => (await import('../../review/diff.js')).diff,
  }),
  'review.ls': operation({
    summary: 'List your unsent comments',
    example: 'api-fix-login',
    effect: 'read',
    callers: 'user',
    parameters: checkout,
    load: async () => (await review()).list,
  }),
  'review.comment': operation({
    summary: 'Comment on a line. The comment is kept until you send it',
    example: "src/login.ts 42 'Keep the query string.'",
    effect: 'change',
    callers: 'user',
    parameters: {
      file: required('<file>', name, 'the path that lmx diff shows'),
      line: required('<line>', count, 'the line number'),
      text: freeText(required('<text>', text, 'the comment; put -- before it if it starts with a dash')),
      ...checkoutAsFlag,
      removed: optional('--removed', toggle, 'the line was removed, and the number is that of the old file'),
      code: freeText(optional(null, text, 'the line as it was shown (default: read from the file)')),
      id: optional('--id <id>', name, 'replace this comment'),
    },
    load: async () => (await review()).comment,
  }),
  'review.rm': operation({
    summary: 'Remove an unsent comment',
    example: '3fa9c1d2',
    effect: 'change',
    callers: 'user',
    parameters: { id: required('<id>', name, 'the id that lmx review ls shows'), ...checkoutAsFlag },
    load: async () => (await review()).remove,
  }),
  'review.send': operation({
    summary: 'Send all comments to the agent as one prompt, and mark the changes as reviewed',
    example: 'api-fix-login',
    effect: 'change',
    callers: 'user',
    parameters: {
      ...checkout,
      to: optional('--to <target>', name, "the agent's terminal (default: the only agent in the checkout)"),
      instance: targetParameters.instance,
      ...reviewedVersion,
    },
    load: async () => (await review()).send,
  }),
  'review.mark': operation({
    summary: 'Mark the current changes as reviewed, for diff --since-review',
    example: 'api-fix-login',
    effect: 'change',
    callers: 'user',
    parameters: { ...checkout, ...reviewedVersion },
    load: async () => (await review()).mark,
  }),
};

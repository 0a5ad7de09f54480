// Sends a checkout's comments to its agent as one prompt.
import type { Call } from '../context.js';
import { asFailure, LeasemuxError } from '../errors.js';
import { plural, printable, printableLines } from '../format/text.js';
import { redact } from '../redact.js';
import { withLock } from '../store/queues.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { type SendResult, sendWhenIdle } from '../workspaces/queue/add.js';
import { activeTerminal, resolveTarget } from '../workspaces/resolve.js';
import type { ReviewedCheckout } from './checkout.js';
import { readComments, removeComment, type ReviewComment } from './comments.js';
import { type Version, writeMark } from './mark.js';
import { onlyAgentIn } from './only-agent.js';
import { callersProfiles, hiddenByAny, secretsIn } from './visibility.js';

export interface SentReview extends SendResult {
  terminal: string;
  /** How many comments the prompt has. */
  comments: number;
}

export interface Recipient {
  to?: string;
  instance?: string;
}

const QUOTE_CHARACTERS = 200;

function quoted(code: string): string {
  const characters = Array.from(printable(code.trim().replaceAll('\t', ' ')));
  return characters.slice(0, QUOTE_CHARACTERS).join('') + (characters.length > QUOTE_CHARACTERS ? '…' : '');
}

function reviewPrompt(comments: readonly ReviewComment[]): string {
  const entries = comments.map(({ path, line, removed, code, text }) =>
    [
      `${printable(path)}:${line}${removed ? ' (a removed line)' : ''}`,
      ...(code.trim() ? [`> ${quoted(code)}`] : []),
      printableLines(text.trim().replace(/\r\n?/g, '\n')),
    ].join('\n'),
  );
  const introduction = `I reviewed your changes, and have ${plural(comments.length, 'comment')}. Paths are relative to the top of the checkout.`;
  // The last line is fixed, because an agent's editor completes a final @name, and continues after a backslash.
  return [introduction, ...entries, 'Please address each one.'].join('\n\n');
}

/** Leaves out the quoted code that the recipient may not see. */
async function forRecipient(
  call: Call,
  { worktree, workspaces }: ReviewedCheckout,
  { record, address }: TerminalHandle,
  comments: readonly ReviewComment[],
): Promise<ReviewComment[]> {
  const asAgent = { ...call, actor: record?.codingAgent?.actor ?? address };
  const profiles = [
    ...(await callersProfiles(asAgent, worktree.path)),
    ...(record?.profile ? [record.profile] : []),
  ];
  const isHidden = hiddenByAny(profiles, worktree.path);
  const secrets = await secretsIn(call, workspaces, profiles);
  return comments.map((comment) => ({
    ...comment,
    code: isHidden(comment.path) ? '' : redact(comment.code, secrets),
  }));
}

/** Marks `version` as reviewed once the prompt is sent or queued. */
export function sendComments(
  call: Call,
  checkout: ReviewedCheckout,
  version: Version,
  { to, instance }: Recipient,
): Promise<SentReview> {
  const { worktree } = checkout;
  return withLock(call, `review comments ${worktree.path}`, async () => {
    const comments = readComments(call, worktree);
    if (comments.length === 0)
      throw new LeasemuxError(
        'not_found',
        'There are no comments to send.',
        'Add one with: lmx review comment',
      );
    const terminal =
      to === undefined
        ? await onlyAgentIn(call, checkout, { note: 'The comments are kept.', retry: 'send them again' })
        : activeTerminal(await resolveTarget(call, { target: to, instance }));
    const text = reviewPrompt(await forRecipient(call, checkout, terminal, comments));
    const { warnings = [], ...sent } = await sendWhenIdle(call, { target: terminal.address, text });
    const result = { ...sent, terminal: terminal.address, comments: comments.length, warnings };
    if (sent.outcome === 'unconfirmed' || sent.outcome === 'typed') {
      warnings.push(
        `${terminal.address} did not confirm the prompt, so the comments are kept. Look at it before you send them again.`,
      );
      return result;
    }
    // A comment that was edited meanwhile has not been sent.
    for (const comment of readComments(call, worktree))
      if (comments.some(({ id, text }) => id === comment.id && text === comment.text))
        removeComment(call, worktree, comment);
    await writeMark(call, checkout, version).catch((error: unknown) =>
      warnings.push(`The changes were not marked as reviewed: ${asFailure(error).message}`),
    );
    return result;
  });
}

import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { formatBytes, limits } from '../../limits.js';
import { type CheckoutRef, findCheckout, type ReviewedCheckout } from '../../review/checkout.js';
import { readComments, removeComment, type ReviewComment, writeComment } from '../../review/comments.js';
import { currentVersion } from '../../review/diff.js';
import { findLine, type LineRef } from '../../review/line.js';
import { type Version, writeMark } from '../../review/mark.js';
import { type Recipient, sendComments, type SentReview } from '../../review/send.js';
import { randomHex } from '../../system/digest.js';

export interface CommentInput extends CheckoutRef, LineRef {
  text: string;
  code?: string;
  id?: string;
}

export interface CommentChange {
  outcome: 'saved' | 'removed';
  id: string;
  /** All unsent comments on the checkout. */
  comments: ReviewComment[];
}

export async function list(call: Call, input: CheckoutRef): Promise<{ comments: ReviewComment[] }> {
  return { comments: readComments(call, (await findCheckout(call, input)).worktree) };
}

function requireComment(call: Call, { worktree }: ReviewedCheckout, id: string): ReviewComment {
  const found = readComments(call, worktree).find((one) => one.id === id);
  if (found) return found;
  throw new LeasemuxError('not_found', `There is no unsent comment "${id}".`, 'Run: lmx review ls');
}

export async function comment(call: Call, input: CommentInput): Promise<CommentChange> {
  const { line, text, removed = false } = input;
  if (!text.trim()) throw new LeasemuxError('bad_input', 'The comment is empty.', 'Give its text.');
  if (Buffer.byteLength(text) > limits.commentBytes)
    throw new LeasemuxError(
      'too_large',
      `A comment can have at most ${formatBytes(limits.commentBytes)}.`,
      'Shorten it, or split it in two.',
    );
  const checkout = await findCheckout(call, input);
  const id = input.id === undefined ? randomHex(8) : requireComment(call, checkout, input.id).id;
  const place =
    input.code === undefined ? await findLine(call, checkout, input) : { path: input.file, code: input.code };
  writeComment(call, checkout.worktree, {
    id,
    ...place,
    line,
    removed,
    text,
    time: new Date().toISOString(),
  });
  return { outcome: 'saved', id, comments: readComments(call, checkout.worktree) };
}

export async function remove(call: Call, input: CheckoutRef & { id: string }): Promise<CommentChange> {
  const checkout = await findCheckout(call, input);
  removeComment(call, checkout.worktree, requireComment(call, checkout, input.id));
  return { outcome: 'removed', id: input.id, comments: readComments(call, checkout.worktree) };
}

// Comments quote code, which must stay out of the store.
comment.toStore = remove.toStore = (result: CommentChange): CommentChange => ({ ...result, comments: [] });

type ReviewInput = CheckoutRef & Partial<Version>;

async function reviewedVersion(call: Call, checkout: ReviewedCheckout, given: ReviewInput): Promise<Version> {
  const { tree, mergeBase } =
    given.tree && given.mergeBase
      ? { tree: given.tree, mergeBase: given.mergeBase }
      : await currentVersion(call, checkout);
  return { tree: given.tree ?? tree, mergeBase };
}

export async function send(call: Call, input: ReviewInput & Recipient): Promise<SentReview> {
  const checkout = await findCheckout(call, input);
  return sendComments(call, checkout, await reviewedVersion(call, checkout, input), input);
}

export async function mark(
  call: Call,
  input: ReviewInput,
): Promise<{ outcome: 'marked'; reviewedAt: string }> {
  const checkout = await findCheckout(call, input);
  const { time } = await writeMark(call, checkout, await reviewedVersion(call, checkout, input));
  return { outcome: 'marked', reviewedAt: time };
}

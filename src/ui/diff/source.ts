// Which checkout's diff a row of the list stands for.
import { targetOf } from '../state/listings.js';
import type { Subject } from '../state/model.js';

export interface DiffSource {
  /** Names the checkout to the review operations. */
  input: { dir: string } | { workspace: string };
  host: string | undefined;
  /** The agent that gets the comments. By default, the only one in the checkout. */
  recipient?: { to: string; instance?: string };
}

export function sourceOf(subject: Subject): DiffSource {
  const { workspace, terminal } = subject;
  const { target, instance } = targetOf(subject);
  return {
    input: workspace.root === null ? { workspace: target } : { dir: workspace.root },
    host: workspace.host,
    recipient: terminal?.agent && terminal.status !== 'exited' ? { to: target, instance } : undefined,
  };
}

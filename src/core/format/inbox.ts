// What the Inbox lists, for both the TUI and `lmx inbox`.
import type { Approval, Terminal, Workspace } from '../types.js';
import { type Attention, attentionFor } from './attention.js';
import { approvalLabel } from './labels.js';

/** A queued prompt that could not be delivered. */
export interface UndeliveredPrompt {
  id: string;
  terminal: string;
  actor: string;
  text: string;
  reason?: string | null;
}

export interface InboxItem {
  kind: Attention['kind'] | 'approval' | 'undelivered';
  terminal: string;
  message: string;
  /** For `approve` and `deny`, or for `queue rm`. */
  id?: string;
  /** The whole text of an undelivered prompt. */
  text?: string;
}

/** An item, and the thing that it is about. */
export type InboxEntry = { item: InboxItem } & (
  | { kind: 'approval'; approval: Approval }
  | { kind: 'terminal'; workspace: Workspace; terminal: Terminal }
  | { kind: 'undelivered'; prompt: UndeliveredPrompt }
);

interface Sources {
  workspaces: readonly Workspace[];
  approvals: readonly Approval[];
  undelivered: readonly UndeliveredPrompt[];
}

function approvalEntry(approval: Approval): InboxEntry {
  const { id, terminal } = approval;
  return {
    kind: 'approval',
    approval,
    item: { kind: 'approval', terminal, message: approvalLabel(approval), id },
  };
}

function terminalEntries(workspace: Workspace): InboxEntry[] {
  return workspace.terminals.flatMap((terminal): InboxEntry[] => {
    const attention = attentionFor(terminal);
    if (!attention) return [];
    const item = { kind: attention.kind, terminal: terminal.address, message: attention.text };
    return [{ kind: 'terminal', workspace, terminal, item }];
  });
}

function undeliveredEntry(prompt: UndeliveredPrompt): InboxEntry {
  const { id, terminal, text, reason } = prompt;
  const message = `Undelivered prompt: ${text}${reason ? ` · ${reason}` : ''}`;
  return { kind: 'undelivered', prompt, item: { kind: 'undelivered', terminal, message, id, text } };
}

export const inboxEntries = ({ workspaces, approvals, undelivered }: Sources): InboxEntry[] => [
  ...approvals.map(approvalEntry),
  ...workspaces.flatMap(terminalEntries),
  ...undelivered.map(undeliveredEntry),
];

import type { InboxItem } from '../core/format/inbox.js';
import { printable } from '../core/format/text.js';
import type { CommandSpec } from './command-spec.js';

function inboxText(items: InboxItem[]): string {
  const widthOf = (field: 'kind' | 'terminal') => Math.max(...items.map((item) => item[field].length));
  const [kindWidth, terminalWidth] = [widthOf('kind'), widthOf('terminal')];
  const lineOf = ({ kind, terminal, message, id }: InboxItem) =>
    printable(
      `${kind.padEnd(kindWidth)}  ${terminal.padEnd(terminalWidth)}  ${id ? `[${id}] ` : ''}${message}`,
    );
  return items.map(lineOf).join('\n') || 'Nothing needs you.';
}

export const inboxCommands: { inbox: CommandSpec<'inbox'>; dismiss: CommandSpec<'dismiss'> } = {
  inbox: { text: ({ items }) => inboxText(items) },
  dismiss: {
    text: ({ items }, { target }) =>
      items.map(({ terminal, kind }) => printable(`${terminal}: dismissed ${kind}`)).join('\n') ||
      printable(`${target} has nothing in the Inbox.`),
  },
};

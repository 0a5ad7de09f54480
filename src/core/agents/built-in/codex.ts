import type { AgentRules } from '../rules.js';
import { blankScreen, draftShows, inputBoxShows } from './common.js';

const newestEntry = { region: 'above', from: '^[›•◦■▸✔]' } as const;

// Codex names a conversation after its first prompt, and shows that name in the title and under the box.
export const codex: AgentRules = {
  inputBox: {
    top: '^─{3}.*\\n[›!]',
    bottom: '^─{3}',
    // The `!` of shell mode stays, as a draft: a prompt sent there would run as a command.
    margin: '^[› ] ?',
    placeholder: 'Ask Codex to do anything',
  },
  status: [
    { name: 'dialog-keys', status: 'blocked', region: 'dialog', lines: 2, match: '\\benter\\b[^]*\\besc\\b' },
    {
      name: 'title-action-required',
      status: 'blocked',
      region: 'title',
      match: '^\\[ . \\] Action Required',
      unless: { region: 'below', match: '· \\[ . \\]' },
    },
    { name: 'title-spinner', status: 'working', region: 'title', match: '^[⠁-⣿] ' },
    {
      name: 'interrupt-hint',
      status: 'working',
      region: 'below',
      match: '^ +(?:[^·\\n]*· )?esc to interrupt',
    },
    {
      // An answer can look just like this line, so it counts only where Codex sets no title.
      name: 'spinner',
      status: 'working',
      ...newestEntry,
      match: '^[•◦] .*\\(\\d.* • esc to interrupt\\)',
      unless: { region: 'title', match: ' \\| ' },
    },
    {
      name: 'error-entry',
      status: 'error',
      ...newestEntry,
      match: '^■ (?!Conversation interrupted)',
      unless: draftShows,
    },
    inputBoxShows,
    blankScreen,
  ],
};

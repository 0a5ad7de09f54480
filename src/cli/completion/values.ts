import { actionNames } from '../../core/config/key-table.js';
import { preferenceNames } from '../../core/config/preferences.js';
import { stateLabel, workspaceLabel } from '../../core/format/labels.js';
import type { Authority } from '../../core/operations/authority.js';
import { isWithin } from '../../core/system/files.js';
import { statuses, type Terminal } from '../../core/types.js';

export type Candidate = readonly [word: string, about?: string];

/** Paths are completed by the shell itself. */
export type Paths = 'files' | 'directories';

type Source = (authority: Authority, word: string) => Candidate[] | Paths | Promise<Candidate[]>;

const fixed = (words: readonly string[]) => () => words.map((word): Candidate => [word]);

const described = (word: string, terminal: Terminal): Candidate => [
  word,
  `${terminal.agent ?? terminal.command}, ${stateLabel(terminal, Date.now())}`,
];

const targets: Source = async (authority, word) => {
  const { workspaces } = await authority.call('ls', {});
  if (!word.startsWith(':')) {
    return workspaces.flatMap((workspace): Candidate[] => [
      [workspace.name, workspaceLabel(workspace) || 'workspace'],
      ...workspace.terminals.map((one) => described(one.address, one)),
    ]);
  }
  const [here] = workspaces
    .filter(({ root }) => root && isWithin(root, process.cwd()))
    .sort((a, b) => (b.root?.length ?? 0) - (a.root?.length ?? 0));
  return (here?.terminals ?? []).map((one) => described(one.address.slice(one.address.indexOf(':')), one));
};

const approvals: Source = async (authority) => {
  const { approvals: open, answered } = await authority.call('approvals', {});
  return [...open, ...answered].map(({ id, command }) => [id, command]);
};

/** The candidates for an argument or a flag's value, keyed by its placeholder in the usage. */
export const valueSources: Record<string, Source | undefined> = {
  target: targets,
  approval: approvals,
  host: async (authority) =>
    (await authority.call('host.ls', {})).hosts.map(({ name, destination }) => [name, destination]),
  profile: async (authority) =>
    (await authority.call('profile.ls', {})).profiles.map(({ name, sandbox }) => [name, sandbox]),
  agent: async (authority) => (await authority.call('agents', {})).agents.map((name) => [name]),
  preference: (_, word) =>
    fixed(word.startsWith('keys.') ? actionNames.map((name) => `keys.${name}`) : preferenceNames)(),
  statuses: fixed(statuses),
  signal: fixed(['INT', 'TERM', 'HUP', 'QUIT', 'KILL', 'STOP', 'CONT', 'USR1', 'USR2']),
  dir: () => 'directories',
  file: () => 'files',
  path: () => 'files',
  program: () => 'files',
};

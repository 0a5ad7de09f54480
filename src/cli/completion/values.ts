import { preferenceNames } from '../../core/config/preferences.js';
import { stateLabel, workspaceLabel } from '../../core/labels.js';
import type { Authority } from '../../core/operations/authority.js';
import { statuses } from '../../core/shapes.js';

export type Candidate = readonly [word: string, about?: string];

/** For these, the shell offers its own. */
export type Paths = 'files' | 'directories';

type Source = (authority: Authority) => Candidate[] | Paths | Promise<Candidate[]>;

const fixed = (words: readonly string[]) => () => words.map((word): Candidate => [word]);

const targets: Source = async (authority) =>
  (await authority.call('ls', {})).workspaces.flatMap((workspace): Candidate[] => [
    [workspace.name, workspaceLabel(workspace) || 'workspace'],
    ...workspace.terminals.map((one): Candidate => [
      one.address,
      `${one.agent ?? one.command}, ${stateLabel(one, Date.now())}`,
    ]),
  ]);

const approvals: Source = async (authority) => {
  const { approvals: open, answered } = await authority.call('approvals', {});
  return [...open, ...answered].map(({ id, command }) => [id, command]);
};

/** What can stand for an argument or a flag's value, by the name that its usage gives it. */
export const valueSources: Record<string, Source | undefined> = {
  target: targets,
  approval: approvals,
  host: async (authority) =>
    (await authority.call('host.ls', {})).hosts.map(({ name, destination }) => [name, destination]),
  profile: async (authority) =>
    (await authority.call('profile.ls', {})).profiles.map(({ name, sandbox }) => [name, sandbox]),
  agent: async (authority) => (await authority.call('agents', {})).agents.map((name) => [name]),
  preference: fixed(preferenceNames),
  statuses: fixed(statuses),
  signal: fixed(['INT', 'TERM', 'HUP', 'QUIT', 'KILL', 'STOP', 'CONT', 'USR1', 'USR2']),
  dir: () => 'directories',
  file: () => 'files',
  path: () => 'files',
  program: () => 'files',
};

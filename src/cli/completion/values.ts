import { basename } from 'node:path';
import { actionNames } from '../../core/config/key-table.js';
import { preferenceNames } from '../../core/config/preferences.js';
import { stateLabel, workspaceLabel } from '../../core/format/labels.js';
import type { Authority } from '../../core/operations/authority.js';
import { isProjectWorkspace } from '../../core/operations/listed-workspace.js';
import { isWithin } from '../../core/system/files.js';
import { statuses, type Terminal } from '../../core/types.js';

export type Candidate = readonly [word: string, about?: string];

/** Paths are completed by the shell itself. */
type Paths = 'files' | 'directories';

export type Values = (Candidate | Paths)[] | Paths;

type Source = (authority: Authority, word: string) => Values | Promise<Values>;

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
  const nearestFirst = workspaces
    .filter(({ root }) => root && isWithin(root, process.cwd()))
    .sort((a, b) => (b.root?.length ?? 0) - (a.root?.length ?? 0));
  const inRoot = nearestFirst.filter(({ root }) => root === nearestFirst[0]?.root);
  const here =
    inRoot.find(({ terminals }) => terminals.some(({ paneId }) => paneId === process.env.TMUX_PANE)) ??
    inRoot.find((workspace) => inRoot.length === 1 || !isProjectWorkspace(workspace));
  return (here?.terminals ?? []).map((one) => described(one.address.slice(one.address.indexOf(':')), one));
};

const approvals: Source = async (authority) => {
  const { approvals: open, answered } = await authority.call('approvals', {});
  return [...open, ...answered].map(({ id, command }) => [id, command]);
};

const projectsAnd =
  (paths: Paths): Source =>
  async (authority) => {
    // Paths are completed even if the projects cannot be listed, as on a host with an older leasemux.
    const { projects } = await authority.call('projects', {}).catch(() => ({ projects: [] }));
    const tools = new Map(
      projects.flatMap(({ name, tool }) => [
        [name, tool],
        [basename(name), tool],
      ]),
    );
    return tools.size > 0 ? [...tools, paths] : paths;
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
  project: projectsAnd('directories'),
  layout: projectsAnd('files'),
  workspace: async (authority) =>
    (await authority.call('ls', {})).workspaces.flatMap(({ name, root }): Candidate[] =>
      root ? [[name, root]] : [],
    ),
  dir: () => 'directories',
  file: () => 'files',
  path: () => 'files',
  program: () => 'files',
};

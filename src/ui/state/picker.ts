import fuzzysort from 'fuzzysort';
import { inputToReopen } from '../../core/operations/listed-workspace.js';
import type { Input } from '../../core/operations/table.js';
import { abbreviateHome } from '../../core/system/environment.js';
import type { Workspace } from '../../core/types.js';
import type { State } from './model.js';

export interface Choice {
  input: Input<'open'>;
  label: string;
  note: string;
  host?: string;
}

const looksLikePath = (text: string) => /^(\/|~(\/|$)|\.\.?(\/|$))/.test(text);

function workspaceChoice(workspace: Workspace & { host?: string }, home: string): Choice {
  const { name, root, running, host } = workspace;
  const input = inputToReopen(workspace);
  const place = host === undefined ? abbreviateHome(root ?? '', home) : `${host}:${root}`;
  return {
    input,
    label: input.dir ? place : `${place} (${name})`,
    note: running ? 'running' : 'stopped',
    host,
  };
}

/** Your current directory, then workspaces, named projects, and other directories. */
function localChoices({ workspaces, projects, directories, cwd, home }: State): Choice[] {
  const local = (workspaces ?? []).filter(({ root, host }) => root && host === undefined);
  const directory = (dir: string, note: string, exact: boolean): Choice => ({
    input: { dir, exact },
    label: abbreviateHome(dir, home),
    note,
  });
  const choices = [
    directory(
      cwd,
      'here',
      local.some(({ root }) => root === cwd),
    ),
    ...local.map((workspace) => workspaceChoice(workspace, home)),
    ...projects.map(({ tool, name, path }) => ({ input: { layout: path }, label: name, note: tool })),
    ...directories.map((dir) => directory(dir, '', false)),
  ] satisfies Choice[];
  const seen = new Set<string>();
  return choices.filter(({ input }: Choice) => !input.dir || (!seen.has(input.dir) && seen.add(input.dir)));
}

/** What the Open prompt offers for the query, best match first. */
export function choicesFor(state: State, query: string): Choice[] {
  const { workspaces, hosts, home } = state;
  const remote = (workspaces ?? [])
    .filter(({ root, host }) => root && host !== undefined)
    .map((workspace) => workspaceChoice(workspace, home));
  // HOST:PATH, as in scp. An empty path means the home directory on that host.
  const host = [...hosts.keys()].find((name) => query.startsWith(`${name}:`));
  const dir = host === undefined ? query : query.slice(host.length + 1) || '~';
  const typed: Choice = { input: { dir, exact: false }, label: query, note: 'path', host };
  if (host !== undefined)
    return [typed, ...remote.filter(({ label }) => label.startsWith(query) && label !== query)];

  const all = [...localChoices(state), ...remote];
  if (query === '') return all;
  if (looksLikePath(query)) {
    return [
      typed,
      ...all.filter(({ input, label }) =>
        [input.dir ?? '', label].some((path) => path.startsWith(query) && path !== query),
      ),
    ];
  }
  const found = fuzzysort.go(query, all, { key: 'label', limit: 200, threshold: 0 }).map(({ obj }) => obj);
  return [...found, typed];
}

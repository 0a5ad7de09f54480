import fuzzysort from 'fuzzysort';
import { abbreviateHome } from '../../core/system/environment.js';
import type { State } from './model.js';

export interface Choice {
  dir: string;
  label: string;
  note: string;
  /** Open exactly this directory. Set for known workspace roots, even if a project file has appeared above it. */
  exact: boolean;
  host?: string;
}

const looksLikePath = (text: string) => /^(\/|~(\/|$)|\.\.?(\/|$))/.test(text);

/** The directories that the Open prompt offers for the query, best match first. */
export function choicesFor({ workspaces, directories, hosts, cwd, home }: State, query: string): Choice[] {
  const known = new Map<string, Choice>();
  const offer = (dir: string, note: string, exact: boolean) => {
    if (!known.has(dir)) known.set(dir, { dir, label: abbreviateHome(dir, home), note, exact });
  };
  const roots = (workspaces ?? []).flatMap(({ root, running, host }) =>
    root && host === undefined ? [{ root, running }] : [],
  );
  offer(
    cwd,
    'here',
    roots.some(({ root }) => root === cwd),
  );
  for (const { root, running } of roots) offer(root, running ? 'running' : 'stopped', true);
  for (const dir of directories) offer(dir, '', false);

  const remote = (workspaces ?? []).flatMap(({ root, running, host }): Choice[] =>
    root && host !== undefined
      ? [{ dir: root, label: `${host}:${root}`, note: running ? 'running' : 'stopped', exact: true, host }]
      : [],
  );
  // HOST:PATH, as in scp. An empty path means the home directory on that host.
  const host = [...hosts.keys()].find((name) => query.startsWith(`${name}:`));
  if (host !== undefined) {
    const typedRemote = {
      dir: query.slice(host.length + 1) || '~',
      label: query,
      note: 'path',
      exact: false,
      host,
    };
    return [typedRemote, ...remote.filter(({ label }) => label.startsWith(query) && label !== query)];
  }

  const all = [...known.values(), ...remote];
  if (query === '') return all;
  const typed: Choice = { dir: query, label: query, note: 'path', exact: false };
  if (looksLikePath(query)) {
    return [
      typed,
      ...all.filter(({ dir, label }) =>
        [dir, label].some((path) => path.startsWith(query) && path !== query),
      ),
    ];
  }
  const found = fuzzysort.go(query, all, { key: 'label', limit: 200, threshold: 0 }).map(({ obj }) => obj);
  return [...found, typed];
}

// The notes on a workspace's row. To add one, give it an entry here.
import type { Workspace } from '../../core/types.js';
import { WARNING } from '../components/palette.js';
import { joined, type Span, span } from '../components/spans.js';
import { keyOf } from '../state/listings.js';
import type { OnHost, State } from '../state/model.js';
import { type Query, query, resultOf } from '../state/query.js';

export interface WorkspaceNote {
  /** What to load while the row is on screen. `isSelected` includes its terminals' rows. */
  queries(workspace: OnHost<Workspace>, isSelected: boolean): Query[];
  /** Empty if there is nothing to say. */
  spans(workspace: OnHost<Workspace>, state: State): Span[];
}

/** git can cost more than the rest of a refresh together. */
const COUNT_EVERY_MS = { selected: 10_000, active: 15_000, quiet: 60_000 };

function changesQuery({ root, git, running, host, terminals }: OnHost<Workspace>, isSelected = false) {
  if (!root || !git || !running) return undefined;
  return query(
    { name: 'changes', input: { root }, host },
    {
      maxAgeMs: COUNT_EVERY_MS[isSelected ? 'selected' : 'quiet'],
      afterOutput: { addresses: terminals.map(({ address }) => address), minAgeMs: COUNT_EVERY_MS.active },
    },
  );
}

const uncommitted: WorkspaceNote = {
  queries: (workspace, isSelected) => [changesQuery(workspace, isSelected) ?? []].flat(),
  spans(workspace, state) {
    const asked = changesQuery(workspace);
    const count = asked && resultOf(state, asked)?.value?.changes;
    return count ? [span(`±${count}`, { color: WARNING })] : [];
  },
};

const notes: readonly WorkspaceNote[] = [uncommitted];

export const notesOn = (workspace: OnHost<Workspace>, state: State): Span[] =>
  joined(
    notes.map((note) => note.spans(workspace, state)),
    span('  '),
  );

export function noteQueries(workspace: OnHost<Workspace>, { cursors, view }: State): Query[] {
  const isSelected = `${cursors[view].key}/`.startsWith(`${keyOf({ workspace })}/`);
  return notes.flatMap((note) => note.queries(workspace, isSelected));
}

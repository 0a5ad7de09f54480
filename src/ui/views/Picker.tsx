import { type Area, inside } from '../components/area.js';
import { dim, endOf, span } from '../components/spans.js';
import { type Column, Table } from '../components/Table.js';
import type { State } from '../state/model.js';
import { type Choice, choicesFor } from '../state/picker.js';

export function Picker({
  state,
  query,
  choice,
  ...area
}: { state: State; query: string; choice: number } & Area) {
  // Long paths are truncated at the start, because the end is more informative.
  const pathWidth = Math.max(8, inside(area).width - 14);
  const columns: Column<Choice>[] = [
    {
      title: state.projects.length > 0 ? 'Open a directory or project' : 'Open a directory',
      cell: ({ label }) => [span(endOf(label, pathWidth))],
    },
    { title: 'From', width: 11, cell: ({ note }) => [dim(note)] },
  ];
  return <Table {...area} columns={columns} items={choicesFor(state, query)} cursor={choice} empty="" />;
}

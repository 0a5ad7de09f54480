import type { ActionName } from '../../core/config/key-table.js';
import type { Column } from '../components/columns.js';
import type { Span } from '../components/spans.js';
import type { PreviewTab } from '../preview/definition.js';
import type { Row } from '../state/listings.js';
import type { State } from '../state/model.js';
import type { Query } from '../state/query.js';

/** Everything that is particular to one view. `R` is the kind of row that it lists. */
export interface ViewDefinition<R extends Row = Row> {
  title: string;
  /** Shown in its tab, unless it is zero. */
  count?(state: State): number;
  /** Must be memoised: each key reads the rows many times, and columns are measured when they change. */
  rows(state: State): readonly R[];
  columns(state: State): Column<R>[];
  /** What to load while the view is shown, such as the data that its rows are made from. */
  queries?(state: State): Query[];
  /** What to load while this row is on screen. */
  rowQueries?(row: R, state: State): Query[];
  /** Shown when there are no rows: a sentence, or lines that are centred as a block. */
  empty(state: State): string | Span[][];
  /** The preview's tabs. Without any, the list has the whole screen. */
  tabs: readonly PreviewTab[];
  /** On a wide screen, the preview goes beside the list instead of below it. */
  beside?: true;
  /** When the cursor is on the last row, it follows new rows as they arrive. */
  follows?: true;
  /** When the footer is too narrow, actions are dropped from the end. The palette and help are always shown. */
  footer: ActionName[];
}

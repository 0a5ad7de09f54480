import type { Terminal } from '../../core/types.js';
import type { Area } from '../components/area.js';
import type { Span } from '../components/spans.js';
import type { Row } from '../state/listings.js';
import type { State, Step, Subject } from '../state/model.js';
import type { Query } from '../state/query.js';

/** The selected row, and the room inside the preview's frame. */
export interface TabContext extends Area {
  state: State;
  row: Row;
  workspace?: Subject['workspace'];
  /** For a workspace's row, its active terminal. */
  terminal?: Terminal;
}

export interface Page {
  /** At most `height` lines. */
  lines: readonly (readonly Span[])[];
  /** Shown after the tabs, for something that the user must notice. */
  alert?: string;
  /** Shown in the bottom border, after the lease. */
  summary?: string;
  /** Shown at the right of the bottom border, in place of the directory. */
  position?: string;
}

/** Everything that is particular to one tab of the preview. `documentTab` builds the usual kind. */
export interface PreviewTab {
  title: string;
  appliesTo(context: TabContext): boolean;
  /** What to load while the tab is shown. */
  queries?(context: TabContext): Query[];
  draw(context: TabContext): Page;
  scroll(context: TabContext, linesUp: number): Step;
  /** The text that the copy key takes. */
  copy(context: TabContext): string;
}

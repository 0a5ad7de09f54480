// The Diff tab: the changed files, then their lines.
import type { Area } from '../components/area.js';
import { span, textOfLine } from '../components/spans.js';
import { loadHighlighters } from '../diff/code.js';
import { type Commented, withComments } from '../diff/comments.js';
import { fileLine, sinceLabel, totalSpans } from '../diff/file-list.js';
import type { Diff } from '../diff/rows.js';
import { sourceOf } from '../diff/source.js';
import { fillingScreen, linesFrom } from '../diff/viewport.js';
import { step } from '../state/model.js';
import { query, resultOf } from '../state/query.js';
import type { PreviewTab, TabContext } from './definition.js';
import { placeholderFor } from './document.js';

/** It is loaded again while an agent works, so larger files are left to the viewer. */
const MAX_BYTES = 512 * 1024;
const NO_COMMENTS = [] as const;

/** The tab scrolls through the list of files, a blank line and the rows. One file needs no list. */
const listLength = ({ files }: Diff) => (files.length > 1 ? files.length + 1 : 0);

function lastTop(diff: Diff, content: Commented, area: Area): number {
  const lastRow = fillingScreen(content, content.rows.length, area);
  const spare = area.height - linesFrom(content, lastRow, area).length;
  return Math.max(0, listLength(diff) + lastRow - (lastRow === 0 ? spare : 0));
}

function diffQuery({ workspace }: TabContext) {
  if (!workspace?.git) return undefined;
  const source = sourceOf({ workspace });
  const addresses = workspace.terminals.map(({ address }) => address);
  return query(
    { name: 'diff', input: { ...source.input, maxBytes: MAX_BYTES }, host: source.host },
    { maxAgeMs: 10_000, afterOutput: { addresses, minAgeMs: 3000 } },
  );
}

function loaded(context: TabContext) {
  const asked = diffQuery(context);
  return asked && resultOf(context.state, asked);
}

function scrolled(context: TabContext, diff: Diff, linesDown = 0) {
  const content = withComments(diff, NO_COMMENTS);
  const key = `Diff ${context.row.key}`;
  const { scroll } = context.state.display;
  const last = lastTop(diff, content, context);
  const clamp = (top: number) => Math.max(0, Math.min(top, last));
  return { content, key, top: clamp(clamp(scroll?.key === key ? scroll.top : 0) + linesDown) };
}

export const diffTab: PreviewTab = {
  title: 'Diff',
  appliesTo: ({ workspace }) => Boolean(workspace?.git),
  queries(context) {
    void loadHighlighters();
    return [diffQuery(context) ?? []].flat();
  },
  draw(context) {
    const { width, height } = context;
    const result = loaded(context);
    const diff = result?.value;
    if (!diff) return { lines: placeholderFor(result, context) };
    if (diff.files.length === 0) return { lines: [[span(`No changes ${sinceLabel(diff)}.`)]] };
    const { content, top } = scrolled(context, diff);
    const listed = Math.max(0, Math.min(height, listLength(diff) - top));
    const list = Array.from({ length: listed }, (_, offset) => diff.files[top + offset]).map((file) =>
      file ? fileLine(file, width) : [],
    );
    const rows = linesFrom(content, Math.max(0, top - listLength(diff)), {
      width,
      height: height - listed,
    });
    return {
      lines: [...list, ...rows.map(({ spans }) => spans)],
      position: `${textOfLine(totalSpans(diff))} ${sinceLabel(diff)}`,
    };
  },
  scroll(context, linesUp) {
    const { state } = context;
    const diff = loaded(context)?.value;
    if (!diff) return step(state);
    const { key, top } = scrolled(context, diff, -linesUp);
    return step({ ...state, display: { ...state.display, scroll: { key, top } } });
  },
  copy: (context) => loaded(context)?.value?.patch ?? '',
};

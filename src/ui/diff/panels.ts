// Draws the viewer.
import { basename } from 'node:path';
import type { Area } from '../components/area.js';
import { SELECTION, WARNING } from '../components/palette.js';
import { bold, dim, endOf, type Span, span, widthOf } from '../components/spans.js';
import type { PanelContent } from '../modes/definition.js';
import { onHost } from '../state/hosts.js';
import { fileLine, sinceLabel, totalSpans } from './file-list.js';
import { type Diff, sectionAt } from './rows.js';
import { contentOf, type Viewer } from './viewer.js';
import {
  besideMarker,
  currentFile,
  firstListedFile,
  layoutOfViewer,
  linesFrom,
  settled,
} from './viewport.js';

const marker = (isSelected: boolean) =>
  isSelected ? span('❯ ', { color: SELECTION, bold: true }) : span('  ');

function fileLines(viewer: Viewer, { files }: Diff, area: Area): Span[][] {
  const [first, current] = [firstListedFile(viewer, area), currentFile(viewer)];
  return files.slice(first, first + area.height).map((file, offset) => {
    const isCurrent = first + offset === current;
    const comments = viewer.comments.filter(({ path }) => path === file.path).length;
    const pointer = isCurrent ? span('▸ ', { color: SELECTION }) : span('  ');
    return [pointer, ...fileLine(file, besideMarker(area).width, { comments, isCurrent })];
  });
}

function titleOf({ source }: Viewer, diff: Diff): Span[] {
  const name = onHost(source.host, diff.branch ?? basename(diff.root));
  const since = span(sinceLabel(diff), diff.sinceReview ? { color: WARNING, bold: true } : undefined);
  const totals = diff.files.length > 0 ? [dim(' · '), ...totalSpans(diff)] : [];
  return [bold(` ${name} `), since, ...totals, span(' ')];
}

/** Names the file, because its heading may have scrolled away. */
function positionOf(viewer: Viewer, { files }: Diff, width: number): string {
  const { rows, hunks } = contentOf(viewer);
  const file = rows[viewer.cursor]?.file;
  if (!file) return '';
  const hunk = Math.max(1, sectionAt(hunks, viewer.cursor) + 1);
  const counts = ` · file ${currentFile(viewer) + 1}/${files.length}${hunks.length > 0 ? ` · hunk ${hunk}/${hunks.length}` : ''} `;
  return ` ${endOf(file.path, width - widthOf([span(counts)]) - 2)}${counts}`;
}

export function viewerPanels(unsettled: Viewer, area: Area): PanelContent[] {
  const { diff } = unsettled;
  if (!diff) return [{ title: [bold(' Diff ')], lines: [[dim('Loading…')]] }];
  const viewer = settled(unsettled, area);
  const { cursor, top } = viewer;
  const { panelWidth, files, stripHeight, code } = layoutOfViewer(viewer, area);
  const listed = fileLines(viewer, diff, files);
  const lines = linesFrom(contentOf(viewer), top, besideMarker(code), cursor).map(
    ({ index, spans, isFirst }) => [marker(isFirst && index === cursor), ...spans],
  );
  const strip = stripHeight > 0 ? [...listed, [dim('─'.repeat(code.width))]] : [];
  const nothing = diff.files.length === 0 ? [[span(`No changes ${sinceLabel(diff)}.`)], []] : [];
  const main = {
    title: titleOf(viewer, diff),
    lines: [...strip, ...nothing, ...lines],
    note: positionOf(viewer, diff, code.width),
    scrolled: top,
  };
  return panelWidth > 0 ? [{ title: [bold(' Files ')], lines: listed, width: panelWidth }, main] : [main];
}

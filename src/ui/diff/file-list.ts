import { type ChangedFile, totalsOf } from '../../core/format/patch.js';
import { plural } from '../../core/format/text.js';
import { WARNING } from '../components/palette.js';
import { dim, endOf, fit, joined, type Span, span, widthOf } from '../components/spans.js';
import { countSpans, sizeSpans, statusMark } from './draw-row.js';
import type { Diff } from './rows.js';

/** A long path loses its start, because the name matters most. */
export function fileLine(file: ChangedFile, width: number, { comments = 0, isCurrent = false } = {}): Span[] {
  const remarks = [span(comments ? `●${comments}` : '', { color: WARNING, bold: true })];
  const right = joined([remarks, sizeSpans(file)], span(' '));
  const room = Math.max(1, width - widthOf(right) - 3);
  const path = endOf(file.path, room);
  const nameAt = path.lastIndexOf('/') + 1;
  const name = [dim(path.slice(0, nameAt)), span(path.slice(nameAt), { bold: isCurrent })];
  return [statusMark(file), span(' '), ...fit(name, room), span(' '), ...right];
}

export const sinceLabel = ({ sinceReview, base }: Diff) =>
  sinceReview ? 'since your review' : base === 'HEAD' ? 'since the last commit' : `since ${base}`;

export const totalSpans = ({ files }: Diff): Span[] =>
  joined([[span(plural(files.length, 'file'))], countSpans(totalsOf(files))], span(' '));

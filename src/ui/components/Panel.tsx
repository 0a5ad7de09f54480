import { Box } from 'ink';
import { memo } from 'react';
import { type Area, inside, isFramed } from './area.js';
import { Line } from './Lines.js';
import { clip, fit, sameLines, sameSpans, type Span, span, type Style, widthOf } from './spans.js';

const faint: Style = { dimColor: true };

interface RowProps {
  spans: readonly Span[];
  width: number;
  /** Undefined if the panel has no frame. */
  border: Style | undefined;
}

const Row = memo(
  function Row({ spans, width, border }: RowProps) {
    const fitted = fit(spans, width);
    return <Line spans={border ? [span('│ ', border), ...fitted, span(' │', border)] : fitted} />;
  },
  (a, b) => a.width === b.width && a.border === b.border && sameSpans(a.spans, b.spans),
);

/** Uses a single Text for all the rows, because each Text is a node that Ink must lay out. */
function EmptyRows({ width, height, border }: Area & Pick<RowProps, 'border'>) {
  if (!border) return <Box width={width} height={height} />;
  const text = Array<string>(height)
    .fill(`│ ${' '.repeat(width)} │`)
    .join('\n');
  return <Line spans={[{ text, style: border }]} />;
}

/** The top or bottom of the frame, around `width` columns of content. */
function edge(
  corners: '╭╮' | '╰╯',
  left: readonly Span[],
  note: string,
  width: number,
  border: Style,
): Span[] {
  const right = clip([span(note, border)], width);
  const shown = clip(left, width - widthOf(right));
  const rule = '─'.repeat(Math.max(0, width - widthOf(shown) - widthOf(right)));
  return [
    span(`${corners[0]}─`, border),
    ...shown,
    span(`${rule}${right[0]?.text ?? ''}─${corners[1]}`, border),
  ];
}

interface PanelProps extends Area {
  title: readonly Span[];
  lines: readonly (readonly Span[])[];
  /** Shown at the left of the bottom border. */
  summary?: readonly Span[];
  /** Shown at the right of the bottom border. */
  note?: string;
  /** The frame's style. Pass a constant, because it is compared by identity. */
  border?: Style;
  /** How many lines have scrolled off the top. It keys the rows, so a row that only moved is not rendered again. */
  scrolled?: number;
}

export const Panel = memo(
  function Panel({
    title,
    lines,
    summary = [],
    note = '',
    border: style = faint,
    scrolled = 0,
    ...area
  }: PanelProps) {
    const { width, height } = inside(area);
    const border = isFramed(area) ? style : undefined;
    const shown = lines.slice(0, height);
    return (
      <Box flexDirection="column" flexShrink={0} {...area}>
        {border && <Line spans={edge('╭╮', title, '', width, border)} />}
        {shown.map((spans, index) => (
          <Row key={scrolled + index} spans={spans} {...{ width, border }} />
        ))}
        {shown.length < height && <EmptyRows width={width} height={height - shown.length} border={border} />}
        {border && <Line spans={edge('╰╯', summary, note, width, border)} />}
      </Box>
    );
  },
  (a, b) =>
    a.width === b.width &&
    a.height === b.height &&
    a.note === b.note &&
    a.border === b.border &&
    sameSpans(a.title, b.title) &&
    sameSpans(a.summary ?? [], b.summary ?? []) &&
    sameLines(a.lines, b.lines),
);

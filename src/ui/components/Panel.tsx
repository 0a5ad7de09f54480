import { Box, Text } from 'ink';
import { memo } from 'react';
import { type Area, inside, isFramed } from './area.js';
import { Line } from './Lines.js';
import { clip, dim, fit, sameLines, sameSpans, type Span, widthOf } from './spans.js';

interface RowProps {
  spans: readonly Span[];
  width: number;
  framed: boolean;
}

const Row = memo(
  function Row({ spans, width, framed }: RowProps) {
    const fitted = fit(spans, width);
    return <Line spans={framed ? [dim('│ '), ...fitted, dim(' │')] : fitted} />;
  },
  (a, b) => a.width === b.width && a.framed === b.framed && sameSpans(a.spans, b.spans),
);

/** Uses a single Text for all the rows, because each Text is a node that Ink must lay out. */
function EmptyRows({ width, height, framed }: Area & { framed: boolean }) {
  if (!framed) return <Box width={width} height={height} />;
  return (
    <Text dimColor>
      {Array<string>(height)
        .fill(`│ ${' '.repeat(width)} │`)
        .join('\n')}
    </Text>
  );
}

interface PanelProps extends Area {
  title: readonly Span[];
  lines: readonly (readonly Span[])[];
  /** Shown in the bottom border. Must be ASCII. */
  note?: string;
  /** How many lines have scrolled off the top. It keys the rows, so a row that only moved is not rendered again. */
  scrolled?: number;
}

export const Panel = memo(
  function Panel({ title, lines, note = '', scrolled = 0, ...area }: PanelProps) {
    const { width, height } = inside(area);
    const framed = isFramed(area);
    const shown = lines.slice(0, height);
    const heading = clip(title, width);
    return (
      <Box flexDirection="column" flexShrink={0} {...area}>
        {framed && (
          <Line spans={[dim('╭─'), ...heading, dim(`${'─'.repeat(width + 1 - widthOf(heading))}╮`)]} />
        )}
        {shown.map((spans, index) => (
          <Row key={scrolled + index} spans={spans} {...{ width, framed }} />
        ))}
        {shown.length < height && <EmptyRows width={width} height={height - shown.length} framed={framed} />}
        {framed && <Line spans={[dim(`╰${note.padStart(width + 1, '─')}─╯`)]} />}
      </Box>
    );
  },
  (a, b) =>
    a.width === b.width &&
    a.height === b.height &&
    a.note === b.note &&
    sameSpans(a.title, b.title) &&
    sameLines(a.lines, b.lines),
);

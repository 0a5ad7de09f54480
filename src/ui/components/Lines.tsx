import { Box, Text } from 'ink';
import { createContext, memo, useContext } from 'react';
import { defaultPalette, type Palette } from '../../core/config/colours.js';
import { isPlain, sameLines, sameSpans, type Span, type Style } from './spans.js';

/** Each role's colour. Null under NO_COLOR. */
export const Colours = createContext<Palette | null>(defaultPalette);

function coloursOf({ color, backgroundColor }: Style, palette: Record<string, string> | null): Style {
  const lookUp = (name?: string) => (name && palette ? (palette[name] ?? name) : undefined);
  return { color: lookUp(color), backgroundColor: lookUp(backgroundColor) };
}

/** Drops empty spans and joins adjacent plain ones, so that React has fewer nodes to keep. */
function merged(spans: readonly Span[]): Span[] {
  const kept: Span[] = [];
  for (const one of spans) {
    const last = kept.at(-1);
    if (last && isPlain(last) && isPlain(one))
      kept[kept.length - 1] = { ...last, text: last.text + one.text };
    else if (one.text !== '') kept.push(one);
  }
  return kept;
}

/** A line that already fits its width. */
export const Line = memo(
  function Line({ spans }: { spans: readonly Span[] }) {
    const palette = useContext(Colours);
    const shown = merged(spans);
    return (
      <Text wrap="truncate">
        {shown.map((one, index) =>
          isPlain(one) ? (
            one.text
          ) : (
            <Text key={index} {...one.style} {...coloursOf(one.style, palette)}>
              {one.text}
            </Text>
          ),
        )}
        {shown.length === 0 && ' '}
      </Text>
    );
  },
  (a, b) => sameSpans(a.spans, b.spans),
);

export const Lines = memo(
  function Lines({ lines }: { lines: readonly (readonly Span[])[] }) {
    return (
      <Box flexDirection="column" flexShrink={0}>
        {lines.map((spans, index) => (
          <Line key={index} spans={spans} />
        ))}
      </Box>
    );
  },
  (a, b) => sameLines(a.lines, b.lines),
);

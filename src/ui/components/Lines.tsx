import { Box, Text } from 'ink';
import { createContext, useContext } from 'react';
import type { Span } from './spans.js';

/** False under NO_COLOR. */
export const Colours = createContext(true);

function Line({ spans }: { spans: readonly Span[] }) {
  const hasColours = useContext(Colours);
  return (
    <Text wrap="truncate">
      {spans.map(({ text, style }, index) => (
        <Text key={index} {...style} {...(!hasColours && { color: undefined, backgroundColor: undefined })}>
          {text}
        </Text>
      ))}
      {spans.length === 0 && ' '}
    </Text>
  );
}

/** Lines that already fit their width. */
export function Lines({ lines }: { lines: readonly (readonly Span[])[] }) {
  return (
    <Box flexDirection="column" flexShrink={0}>
      {lines.map((spans, index) => (
        <Line key={index} spans={spans} />
      ))}
    </Box>
  );
}

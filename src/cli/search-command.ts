import type { SearchMatch } from '../core/format/search-match.js';
import { printable } from '../core/format/text.js';
import type { CommandSpec } from './command-spec.js';
import { printLine, showWarnings, terminalWidth, warn } from './output.js';

function matchLine({ terminal, role, line, start, end }: SearchMatch, isStyled: boolean): string {
  const styled = (code: number, text: string) =>
    isStyled ? `\x1b[${code}m${printable(text)}\x1b[0m` : printable(text);
  const place = styled(2, role ? `${terminal} (${role}):` : `${terminal}:`);
  return `${place} ${printable(line.slice(0, start))}${styled(7, line.slice(start, end))}${printable(line.slice(end))}`;
}

function matchesText(matches: readonly SearchMatch[]): string {
  const isStyled = terminalWidth() !== Infinity && !process.env.NO_COLOR;
  return matches.map((match) => matchLine(match, isStyled)).join('\n');
}

export const searchCommand: CommandSpec<'search'> = {
  advice: 'Put the text in quotes, and put -- before it if it starts with a dash.',
  text: ({ matches }) => matchesText(matches),
  async run({ authority, input, json, call, print }) {
    if (json) return print(await call(input)).then(() => 0);
    const printed = new Set<string>();
    // A call to a host starts again after a lost connection.
    const printNew = (matches: readonly SearchMatch[]) => {
      const place = `${matches[0]?.terminal} ${matches[0]?.source}`;
      if (!printed.has(place)) printLine(matchesText(matches));
      printed.add(place);
    };
    const result = await authority.call('search', input, {
      onPartial: (part) => printNew((part as { matches: SearchMatch[] }).matches),
    });
    showWarnings(result);
    if (result.matches.length === 0) warn('lmx: No matches.');
    if (result.truncated) warn('lmx: There are more matches. Use --in, a longer text or a higher --limit.');
    return 0;
  },
};

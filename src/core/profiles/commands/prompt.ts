import type { SyntaxNode } from 'unbash';
import type { Dialect } from './dialects.js';

export type Span = readonly [start: number, end: number];

/** The part of this node in which `!`, `^` and `#` have no special meaning. */
export function inertSpan(node: SyntaxNode, inDoubleQuotes: boolean, dialect: Dialect): Span | null {
  const whole = [node.pos, node.end] as const;
  if (node.type === 'HereDoc') return node.delimiter?.quoted ? [node.body.pos, node.body.end] : null;
  if (node.type === 'SimpleExpansion') return whole;
  // History expansion runs before parsing, and may miss that "$( starts a new quoting context.
  if (node.type === 'SingleQuoted' || node.type === 'AnsiCQuoted') return inDoubleQuotes ? null : whole;
  // zsh has none of bash's exceptions. It even drops the quote from `!"`, which leaves the string open.
  if (dialect === 'zsh') return null;
  if (node.type === 'DoubleQuoted') return node.text.endsWith('!"') ? [node.end - 2, node.end] : null;
  if (node.type === 'ParameterExpansion') return [node.pos, node.pos + '${!'.length];
  return node.type === 'Glob' ? [node.pos, node.pos + '[!'.length] : null;
}

/** Blanks out the spans, so that the rest can be searched as plain text. */
export function withoutSpans(line: string, spans: readonly Span[]): string {
  const characters = line.split('');
  for (const [start, end] of spans) characters.fill('_', start, end);
  return characters.join('');
}

export function expandsHistory(bare: string): boolean {
  return /![^\s=]|^\^/m.test(bare.replace(/\\[^\n]/g, '__'));
}

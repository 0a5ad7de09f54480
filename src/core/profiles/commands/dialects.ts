import type { Command, SyntaxNode } from 'unbash';
import { programName } from './tokens.js';

/** The parser only understands bash. For other shells, we detect syntax that they would parse differently. */
export type Dialect = 'bash' | 'sh' | 'zsh' | 'fish' | 'other';

const dialects = new Map<string, Dialect>([
  ['bash', 'bash'],
  ['rbash', 'bash'],
  ['zsh', 'zsh'],
  ['fish', 'fish'],
  ...['sh', 'dash', 'ash', 'ksh', 'mksh'].map((name) => [name, 'sh'] as const),
  ...['csh', 'tcsh', 'nu', 'elvish', 'xonsh', 'pwsh'].map((name) => [name, 'other'] as const),
]);

export const isShell = (name: string): boolean => dialects.has(name);

export function dialectOf(shell: string): Dialect {
  return dialects.get(programName(shell).replace(/^-/, '')) ?? 'other';
}

export function readsDifferently(node: SyntaxNode, dialect: Dialect): boolean {
  // Only bash parses `a[b; c]=d` as one word.
  if (node.type === 'Assignment' && /[\s;&|]/.test(node.index?.text ?? '')) return dialect !== 'bash';
  if (dialect === 'sh') return differsInSh(node);
  if (dialect === 'zsh') return differsInZsh(node);
  return dialect === 'fish' && differsInFish(node);
}

function differsInSh(node: SyntaxNode): boolean {
  // dash has no $'', so an escaped quote ends the string, and in a here-document it quotes nothing.
  if (node.type === 'AnsiCQuoted') return /\\'|\$\(|`/.test(node.text);
  if (node.type === 'ArithmeticExpansion') return node.text.startsWith('$[');
  if (node.type === 'Command') return hasWordsAfterBothStreams(node);
  // dash parses `((a))` as two subshells, and `[[ x || a ]]` as two commands.
  return node.type === 'ArithmeticCommand' || node.type === 'TestLogical';
}

/** dash reads `a &>file b` as `a &` and then `>file b`. */
function hasWordsAfterBothStreams({ suffix }: Command): boolean {
  const at = suffix.findIndex((item) => item.type === 'Redirect' && item.operator.startsWith('&'));
  return at >= 0 && suffix.slice(at).some((item) => item.type === 'Word' || item.type === 'Assignment');
}

function differsInZsh(node: SyntaxNode): boolean {
  // Glob qualifiers and expansion flags can both evaluate code.
  if (node.type === 'ExtendedGlob') return true;
  if (node.type === 'ParameterExpansion') return /^\$\{[(=~^$"]/.test(node.text);
  if (node.type === 'AnsiCQuoted') return /\\[^nrt'"\\e]/.test(node.text);
  // `>! file` is one operator, and `{a}` is a group.
  if (node.type === 'Redirect') return node.target?.text.startsWith('!') ?? false;
  if (node.type === 'Command') return node.name?.text.startsWith('{') ?? false;
  // `=git` is git's path, and `$=name` splits even in quotes.
  if (node.type === 'Word' && /^=[^=~]/.test(node.text)) return true;
  return /\$[=~^+]/.test(bareText(node));
}

const sharedWithFish = new Set<SyntaxNode['type']>([
  'Script',
  'Statement',
  'AndOr',
  'Pipeline',
  'Negation',
  'Time',
  'Command',
  'Assignment',
  'FileDescriptor',
  'DoubleQuoted',
  'SimpleExpansion',
  'Glob',
]);

function differsInFish(node: SyntaxNode): boolean {
  // fish allows escapes inside single quotes, and character codes such as \x41 outside quotes.
  if (node.type === 'SingleQuoted') return /\\['\\]/.test(node.text);
  if (node.type === 'Word' || node.type === 'Literal') return /\\[\w\n]|\{(?!\})/.test(bareText(node));
  if (node.type === 'CommandExpansion') return !node.text.startsWith('$(');
  // `>|` is a pipe, and `>? file` is one operator.
  if (node.type === 'Redirect') return node.operator === '>|' || (node.target?.text.startsWith('?') ?? false);
  return !sharedWithFish.has(node.type);
}

/** The node's text if bash would expand nothing in it, or else an empty string. */
function bareText(node: SyntaxNode): string {
  return node.type === 'Literal' || (node.type === 'Word' && !node.parts) ? node.text : '';
}

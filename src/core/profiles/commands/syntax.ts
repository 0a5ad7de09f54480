import type * as Unbash from 'unbash';
import type { Assignment, SyntaxNode, Word, WordPart } from 'unbash';
import { readsDifferently, type Dialect } from './dialects.js';
import { expandsHistory, inertSpan, withoutSpans, type Span } from './prompt.js';
import { uncertain, run, type Step } from './steps.js';
import { anyWords, tokenOf } from './tokens.js';
import { assign } from './variables.js';

export type Parser = Pick<typeof Unbash, 'parse' | 'forEachChild'>;

const MAX_NODE_DEPTH = 200;
const substitution = /\$\(|`/;

interface SyntaxContext {
  /** The text that node positions refer to. A script in backticks may have its own. */
  source: string;
  depth: number;
  inDoubleQuotes: boolean;
  /** In arithmetic, subscripts and here-documents, single quotes do not stop a substitution. */
  ignoresQuotes: boolean;
}

/** Finds every simple command in the text, at any depth, and all syntax that cannot be analysed. */
export function readScript(parser: Parser, text: string, dialect: Dialect, typed: boolean): Step[] {
  const steps: Step[] = [];
  const inert: Span[] = [];
  const quoted: Span[] = [];

  const visit = (node: SyntaxNode, outer: SyntaxContext) => {
    if (outer.depth > MAX_NODE_DEPTH) {
      steps.push(uncertain('it is nested too deeply', text));
      return;
    }
    const context = enter(node, outer);
    const about = context.source.slice(node.pos, node.end) || text;
    for (const step of stepsOf(node, context))
      steps.push(step.kind === 'uncertain' ? { ...step, about } : step);
    if (readsDifferently(node, dialect))
      steps.push(uncertain(`${dialect} may read this differently from bash`, about));
    if (context.source === text) {
      const span = inertSpan(node, outer.inDoubleQuotes, dialect);
      if (span) inert.push(span);
      if (node.type === 'DoubleQuoted') {
        for (const part of node.parts) if (part.type === 'Literal') quoted.push([part.pos, part.end]);
      }
    }
    parser.forEachChild(node, (child) => visit(child, context));
  };

  try {
    visit(parser.parse(text), { source: text, depth: 0, inDoubleQuotes: false, ignoresQuotes: false });
  } catch {
    // The parser is recursive, so a long enough chain overflows the stack.
    steps.push(uncertain('it could not be parsed', text));
  }

  const bare = withoutSpans(text, inert);
  const reasons = [
    dialect === 'other' && 'the rules cannot parse the syntax of this shell',
    endsInBackslash(text) && 'it is incomplete',
    /[<>$(]\\\n/.test(bare) && 'a line break may split an operator',
    /[\0-\b\v-\x1f\x7f]/.test(text) && 'it contains a control character',
    typed && dialect !== 'fish' && expandsHistory(bare) && 'it may expand a command from the history',
    // At a zsh prompt `#` does not start a comment, and neither does it inside brackets in fish.
    ((typed && dialect === 'zsh') || (dialect === 'fish' && bare.includes('['))) &&
      /(^|[\s;&|()])#/.test(withoutSpans(bare, quoted)) &&
      `${dialect} may run what bash treats as a comment`,
  ];
  return [...steps, ...reasons.filter((reason) => reason !== false).map((reason) => uncertain(reason, text))];
}

function enter(node: SyntaxNode, outer: SyntaxContext): SyntaxContext {
  const depth = outer.depth + 1;
  if (node.type === 'Script')
    return { ...outer, depth, source: node.source ?? outer.source, ignoresQuotes: false };
  if (node.type === 'CompoundList') return { ...outer, depth, ignoresQuotes: false };
  return {
    source: outer.source,
    depth,
    inDoubleQuotes: outer.inDoubleQuotes || node.type === 'DoubleQuoted',
    ignoresQuotes:
      outer.ignoresQuotes ||
      node.type.startsWith('Arithmetic') ||
      node.type === 'Slice' ||
      node.type === 'HereDocBody' ||
      ('index' in node && node.index !== undefined),
  };
}

function stepsOf(node: SyntaxNode, context: SyntaxContext): Step[] {
  if (node.type === 'Command') return node.name ? [run([node.name, ...node.args].map(tokenOf))] : [];
  if (node.type === 'Assignment') {
    return mayHideCommand(node)
      ? [uncertain('this assignment may hide a command')]
      : assign(node.name, valueOf(node));
  }
  if (node.type === 'For' || node.type === 'Select') return assign(node.name.value);
  if (node.type === 'ParameterExpansion' && node.operation?.operator.endsWith('=')) {
    return node.prefix === '!' ? [uncertain('it can set any variable')] : assign(node.parameter);
  }
  const reason = uncertaintyReason(node, context);
  return reason ? [uncertain(reason)] : [];
}

/** The parser does not look inside `a=(...)more`, or for a process substitution in a subscript. */
function mayHideCommand({ value, index }: Assignment): boolean {
  return (value.type === 'Word' && value.text.startsWith('(')) || /[<>]\(/.test(index?.text ?? '');
}

function valueOf({ value, append }: Assignment) {
  return value.type === 'Word' && !append ? tokenOf(value) : anyWords;
}

function uncertaintyReason(node: SyntaxNode, context: SyntaxContext): string | false {
  if (node.type === 'Script')
    return node.errors?.[0] ? `it does not parse: ${node.errors[0].message}` : false;
  if (node.type === 'HereDoc') return !node.closing && 'its here-document does not end';
  if (node.type === 'Transform') return node.operand.value === 'P' && 'it expands a variable as a prompt';
  if (node.type === 'Word') return quotesSubscript(node) && 'a quoted subscript may run a command later';
  if (node.type === 'SingleQuoted' || node.type === 'AnsiCQuoted') {
    // In "${a:-$'...'}" the decoded text is expanded once more.
    const expanded = context.ignoresQuotes || (node.type === 'AnsiCQuoted' && context.inDoubleQuotes);
    return expanded && substitution.test(node.value) && 'quotes do not stop a command here';
  }
  if (expandsTwice(node)) return 'bash expands this twice, so quotes do not stop a command';
  if ('script' in node) return !node.script && 'it is nested too deeply';
  return node.type === 'Unknown' && 'it is not an expansion that bash knows';
}

/** The word without its quoting, and with `_` in place of each expansion. */
function plainText({ value, parts }: Word): string {
  const pieces = parts?.flatMap<WordPart>((part) => (part.type === 'DoubleQuoted' ? part.parts : [part]));
  return pieces?.map((piece) => ('value' in piece ? piece.value : '_')).join('') ?? value;
}

const quotesCommand = (word: Word) => substitution.test(plainText(word));

/**
 * bash runs the command in `a[$(command)]` whenever it evaluates that text as a number or a variable name.
 */
function quotesSubscript(word: Word): boolean {
  return plainText(word)
    .split(']')
    .some((segment) => {
      const open = segment.search(/\w\[/);
      return open >= 0 && substitution.test(segment.slice(open));
    });
}

function expandsTwice(node: SyntaxNode): boolean {
  if (node.type === 'Redirect') return node.operator === '>&' && !!node.target && quotesCommand(node.target);
  return (
    node.type === 'ArrayValue' &&
    node.elements.some((word) => word.text.startsWith('[') && quotesCommand(word))
  );
}

function endsInBackslash(text: string): boolean {
  const line = text.endsWith('\n') ? text.slice(0, -1) : text;
  let count = 0;
  while (line.charAt(line.length - 1 - count) === '\\') count++;
  return count % 2 === 1;
}

import type * as Unbash from 'unbash';
import type { Assignment, SyntaxNode, Word, WordPart } from 'unbash';
import { readsDifferently, type Dialect } from './dialects.js';
import { expandsHistory, inertSpan, withoutSpans, type Span } from './prompt.js';
import { uncertain, run, type Step } from './steps.js';
import { anyWords, tokenOf } from './tokens.js';
import { assign } from './variables.js';

export type Parser = Pick<typeof Unbash, 'parse' | 'forEachChild'>;

const deepestNode = 200;
const substitution = /\$\(|`/;

interface SyntaxContext {
  /** What the positions of nodes refer to. A script in backticks may have a text of its own. */
  source: string;
  depth: number;
  inDoubleQuotes: boolean;
  /** In arithmetic, subscripts and here-documents, single quotes do not stop a substitution. */
  ignoresQuotes: boolean;
}

/** Every simple command in the text, wherever it stands, and every doubt that its syntax raises. */
export function readScript(parser: Parser, text: string, dialect: Dialect, typed: boolean): Step[] {
  const steps: Step[] = [];
  const inert: Span[] = [];
  const quoted: Span[] = [];

  const visit = (node: SyntaxNode, outer: SyntaxContext) => {
    if (outer.depth > deepestNode) {
      steps.push(uncertain('it is nested too deeply', text));
      return;
    }
    const workspace = enter(node, outer);
    const about = workspace.source.slice(node.pos, node.end) || text;
    for (const step of stepsOf(node, workspace))
      steps.push(step.kind === 'doubt' ? { ...step, about } : step);
    if (readsDifferently(node, dialect))
      steps.push(uncertain(`${dialect} may read this differently from bash`, about));
    if (workspace.source === text) {
      const span = inertSpan(node, outer.inDoubleQuotes, dialect);
      if (span) inert.push(span);
      if (node.type === 'DoubleQuoted') {
        for (const part of node.parts) if (part.type === 'Literal') quoted.push([part.pos, part.end]);
      }
    }
    parser.forEachChild(node, (child) => visit(child, workspace));
  };

  try {
    visit(parser.parse(text), { source: text, depth: 0, inDoubleQuotes: false, ignoresQuotes: false });
  } catch {
    // The parser recurses, and a long enough chain of anything exhausts the stack.
    steps.push(uncertain('it could not be parsed', text));
  }

  const bare = withoutSpans(text, inert);
  const doubts = [
    dialect === 'other' && 'the rules cannot read the language of this shell',
    endsInBackslash(text) && 'it is incomplete',
    /[<>$(]\\\n/.test(bare) && 'a line break may split an operator',
    /[\0-\b\v-\x1f\x7f]/.test(text) && 'it contains a control character',
    typed && dialect !== 'fish' && expandsHistory(bare) && 'it may expand a command from the history',
    // At zsh's prompt `#` starts no comment, and fish reads past one inside brackets.
    ((typed && dialect === 'zsh') || (dialect === 'fish' && bare.includes('['))) &&
      /(^|[\s;&|()])#/.test(withoutSpans(bare, quoted)) &&
      `${dialect} may run what bash takes for a comment`,
  ];
  return [...steps, ...doubts.filter((reason) => reason !== false).map((reason) => uncertain(reason, text))];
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

function stepsOf(node: SyntaxNode, workspace: SyntaxContext): Step[] {
  if (node.type === 'Command') return node.name ? [run([node.name, ...node.args].map(tokenOf))] : [];
  if (node.type === 'Assignment') {
    return isOdd(node) ? [uncertain('this assignment may hide a command')] : assign(node.name, valueOf(node));
  }
  if (node.type === 'For' || node.type === 'Select') return assign(node.name.value);
  if (node.type === 'ParameterExpansion' && node.operation?.operator.endsWith('=')) {
    return node.prefix === '!' ? [uncertain('it can set any variable')] : assign(node.parameter);
  }
  const reason = doubtAbout(node, workspace);
  return reason ? [uncertain(reason)] : [];
}

/** The parser does not look inside `a=(...)more`, nor for a process substitution in a subscript. */
function isOdd({ value, index }: Assignment): boolean {
  return (value.type === 'Word' && value.text.startsWith('(')) || /[<>]\(/.test(index?.text ?? '');
}

function valueOf({ value, append }: Assignment) {
  return value.type === 'Word' && !append ? tokenOf(value) : anyWords;
}

function doubtAbout(node: SyntaxNode, workspace: SyntaxContext): string | false {
  if (node.type === 'Script')
    return node.errors?.[0] ? `it does not parse: ${node.errors[0].message}` : false;
  if (node.type === 'HereDoc') return !node.closing && 'its here-document does not end';
  if (node.type === 'Transform') return node.operand.value === 'P' && 'it expands a variable as a prompt';
  if (node.type === 'Word') return quotesSubscript(node) && 'a quoted subscript may run a command later';
  if (node.type === 'SingleQuoted' || node.type === 'AnsiCQuoted') {
    // In "${a:-$'...'}" the decoded text is expanded once more.
    const expanded = workspace.ignoresQuotes || (node.type === 'AnsiCQuoted' && workspace.inDoubleQuotes);
    return expanded && substitution.test(node.value) && 'quotes do not stop a command here';
  }
  if (expandsTwice(node)) return 'bash expands this twice, so quotes do not stop a command';
  if ('script' in node) return !node.script && 'it is nested too deeply';
  return node.type === 'Unknown' && 'it is not an expansion that bash knows';
}

/** The word without its quoting, and with a blank for each expansion. */
function plainText({ value, parts }: Word): string {
  const pieces = parts?.flatMap<WordPart>((part) => (part.type === 'DoubleQuoted' ? part.parts : [part]));
  return pieces?.map((piece) => ('value' in piece ? piece.value : '_')).join('') ?? value;
}

const quotesCommand = (word: Word) => substitution.test(plainText(word));

/** bash runs the command in `a[$(command)]` whenever it takes that text for a number or a name. */
function quotesSubscript(word: Word): boolean {
  return plainText(word)
    .split(']')
    .some((stretch) => {
      const open = stretch.search(/\w\[/);
      return open >= 0 && substitution.test(stretch.slice(open));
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

// Parses YAML within bounds. A small file can otherwise take minutes and gigabytes: by nesting, by
// aliases, by merges, or just by having many keys, each of which the package compares with all the others.
import type * as Yaml from 'yaml';
import { LeasemuxError } from '../errors.js';

const MAX_ALIASES = 1000;
const MAX_DEPTH = 100;
const MAX_TOKENS = 100_000;
const MAX_KEY_CHARACTERS = 1024;
const MAX_EXPANDED_BYTES = 8 * 1024 * 1024;
const NODE_BYTES = 32;

export interface Parsed {
  document: Yaml.Document;
  lines: Yaml.LineCounter;
  /** The first mistake of syntax. */
  problem?: { offset: number; message: string };
}

type Library = typeof Yaml.default;
type Refuse = (what: string) => never;

/** Stops at the first token that is too many, before a tree has been built of them all. */
function* boundedTokens(yaml: Library, text: string, lines: Yaml.LineCounter, refuse: Refuse) {
  const parser = new yaml.Parser(lines.addNewLine);
  let [tokens, aliases] = [0, 0];
  lines.addNewLine(0);
  for (const lexeme of new yaml.Lexer().lex(text)) {
    // Blanks, comments and the lexer's own marks make no node.
    if (!/^[\s#\x02\x18\x1f]/.test(lexeme) && ++tokens > MAX_TOKENS)
      refuse(`keys, values and punctuation (${MAX_TOKENS})`);
    if (lexeme.startsWith('*') && ++aliases > MAX_ALIASES) refuse(`aliases (${MAX_ALIASES} uses)`);
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH) refuse(`nesting (${MAX_DEPTH} levels)`);
  }
  yield* parser.end();
}

/** Measures the document as its aliases would expand it, and finds a key that is repeated. */
function inspect(yaml: Library, document: Yaml.Document, refuse: Refuse): Parsed['problem'] {
  const anchored = new Map<string, number>();
  let problem: Parsed['problem'];

  function checkKeys({ items }: Yaml.YAMLMap): void {
    const seen = new Set<unknown>();
    for (const { value, range } of items.map(({ key }) => key).filter((key) => yaml.isScalar(key))) {
      if (typeof value === 'string' && value.length > MAX_KEY_CHARACTERS)
        refuse(`a key (${MAX_KEY_CHARACTERS} characters)`);
      if (seen.has(value)) problem ??= { offset: range?.[0] ?? 0, message: 'Map keys must be unique' };
      seen.add(value);
    }
  }

  function sizeOf(node: unknown): number {
    if (yaml.isPair(node)) return sizeOf(node.key) + sizeOf(node.value);
    if (yaml.isAlias(node)) return anchored.get(node.source) ?? 0;
    if (!yaml.isNode(node)) return 0;
    // An alias inside its own anchor never ends.
    if (node.anchor) anchored.set(node.anchor, Infinity);
    if (yaml.isMap(node)) checkKeys(node);
    const size = yaml.isScalar(node)
      ? NODE_BYTES + (node.source?.length ?? 0)
      : (node as Yaml.YAMLSeq).items.reduce<number>((sum, item) => sum + sizeOf(item), NODE_BYTES);
    if (node.anchor) anchored.set(node.anchor, size);
    return size;
  }

  if (sizeOf(document.contents) > MAX_EXPANDED_BYTES) refuse('aliases (8 MiB when written out)');
  return problem;
}

export async function parseYaml(file: string, text: string): Promise<Parsed> {
  const refuse: Refuse = (what) => {
    throw new LeasemuxError('too_large', `${file} is over the limit for ${what}.`, 'Write it more plainly.');
  };
  const yaml = (await import('yaml')).default;
  const lines = new yaml.LineCounter();
  const composer = new yaml.Composer({
    schema: 'failsafe',
    merge: true,
    uniqueKeys: false,
    logLevel: 'error',
  });
  const [document = new yaml.Document(), second] = composer.compose(
    boundedTokens(yaml, text, lines, refuse),
    true,
    text.length,
  );
  const [error] = document.errors;
  const problem = error
    ? { offset: error.pos[0], message: error.message }
    : second
      ? { offset: second.range[0], message: 'the file has a second document' }
      : inspect(yaml, document, refuse);
  return { document, lines, problem };
}

// A small YAML file can take minutes and gigabytes to read, through nesting or aliases. `yaml` limits nesting
// only by the call stack, and counts aliases without regard to their size.
import type * as Yaml from 'yaml';
import { LeasemuxError } from '../errors.js';
import { formatBytes, limits } from '../limits.js';

type Library = typeof Yaml.default;

const NODE_BYTES = 32;

const overLimit = (file: string, limit: string) =>
  new LeasemuxError('too_large', `${file} is over the limit for ${limit}.`, 'Simplify the file.');

/** Call before parsing. Stops at the first token over a limit, so an oversized tree is never built. */
export function checkTextLimits(yaml: Library, file: string, text: string): void {
  const parser = new yaml.Parser();
  let [tokens, aliases] = [0, 0];
  for (const lexeme of new yaml.Lexer().lex(text)) {
    // Whitespace, comments and the lexer's control tokens do not become nodes.
    if (!/^[\s#\x02\x18\x1f]/.test(lexeme) && ++tokens > limits.yamlTokens)
      throw overLimit(file, `keys, values and punctuation (${limits.yamlTokens})`);
    if (lexeme.startsWith('*') && ++aliases > limits.yamlAliases)
      throw overLimit(file, `aliases (${limits.yamlAliases} uses)`);
    Array.from(parser.next(lexeme));
    if (parser.stack.length > limits.yamlDepth) throw overLimit(file, `nesting (${limits.yamlDepth} levels)`);
  }
}

/** Call after parsing and before expanding aliases. */
export function checkDocumentLimits(yaml: Library, file: string, document: Yaml.Document): void {
  const anchorSizes = new Map<string, number>();

  function expandedSize(node: unknown): number {
    if (yaml.isPair(node)) {
      if (yaml.isScalar(node.key) && (node.key.source?.length ?? 0) > limits.yamlKeyCharacters)
        throw overLimit(file, `a key (${limits.yamlKeyCharacters} characters)`);
      return expandedSize(node.key) + expandedSize(node.value);
    }
    if (yaml.isAlias(node)) return anchorSizes.get(node.source) ?? 0;
    if (!yaml.isNode(node)) return 0;
    // An alias inside its own anchor would expand forever.
    if (node.anchor) anchorSizes.set(node.anchor, Infinity);
    const size = yaml.isScalar(node)
      ? NODE_BYTES + (node.source?.length ?? 0)
      : (node as Yaml.YAMLSeq).items.reduce<number>((sum, item) => sum + expandedSize(item), NODE_BYTES);
    if (node.anchor) anchorSizes.set(node.anchor, size);
    return size;
  }

  if (expandedSize(document.contents) > limits.yamlExpandedBytes)
    throw overLimit(file, `aliases (${formatBytes(limits.yamlExpandedBytes)} when expanded)`);
}

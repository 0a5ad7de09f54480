import type * as Yaml from 'yaml';
import { checkDocumentLimits, checkTextLimits } from './yaml-limits.js';

export interface Parsed {
  document: Yaml.Document;
  lines: Yaml.LineCounter;
  /** Only the first is reported. */
  syntaxError?: { offset: number; message: string };
}

/** yaml's own check compares each key with all the others, which takes seconds for a large map. */
function findDuplicateKey(yaml: typeof Yaml.default, document: Yaml.Document): Parsed['syntaxError'] {
  let error: Parsed['syntaxError'];
  yaml.visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { value, range } of items.map(({ key }) => key).filter((key) => yaml.isScalar(key))) {
        if (seen.has(value)) error ??= { offset: range?.[0] ?? 0, message: 'Map keys must be unique' };
        seen.add(value);
      }
    },
  });
  return error;
}

/** yaml reports this without a position. It is usually a pattern such as `*.log` that lacks its quotes. */
function findUnknownAlias(yaml: typeof Yaml.default, document: Yaml.Document): Parsed['syntaxError'] {
  let error: Parsed['syntaxError'];
  const anchors = new Set<string | undefined>();
  yaml.visit(document, {
    Value: (_, { anchor }) => void anchors.add(anchor),
    Alias(_, { source, range }) {
      const message = `*${source} names no anchor. If it is text, put it in quotes`;
      if (!anchors.has(source)) error ??= { offset: range?.[0] ?? 0, message };
    },
  });
  return error;
}

export async function parseYaml(file: string, text: string): Promise<Parsed> {
  const yaml = (await import('yaml')).default;
  checkTextLimits(yaml, file, text);
  const lines = new yaml.LineCounter();
  const document = yaml.parseDocument(text, {
    schema: 'failsafe',
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
    lineCounter: lines,
  });
  const [error] = document.errors;
  if (error) {
    const message = error.code === 'MULTIPLE_DOCS' ? 'the file has a second document' : error.message;
    return { document, lines, syntaxError: { offset: error.pos[0], message } };
  }
  checkDocumentLimits(yaml, file, document);
  return {
    document,
    lines,
    syntaxError: findDuplicateKey(yaml, document) ?? findUnknownAlias(yaml, document),
  };
}

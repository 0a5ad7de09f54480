import * as languages from '@speed-highlight/core/languages';
import { type ShjToken, tokenizeWith } from '@speed-highlight/core/tokenize';
import { ACCENT, ACTIVE, AGENT, WARNING } from '../components/palette.js';
import type { Span, Style } from '../components/spans.js';

type Language = keyof typeof languages;

/** By extension or by name. A language that the library lacks uses one with the same comments and strings. */
const fileTypes: Partial<Record<Language, string>> = {
  asm: 'asm s',
  bash: 'sh bash zsh fish bashrc zshrc profile envrc',
  c: 'c h cc cpp cxx hh hpp m mm proto',
  css: 'css scss less',
  docker: 'dockerfile containerfile',
  go: 'go',
  html: 'html htm vue svelte',
  ini: 'ini cfg conf properties editorconfig',
  java: 'java kt kts scala cs groovy gradle dart swift',
  js: 'js mjs cjs jsx',
  json: 'json jsonc json5',
  lua: 'lua',
  make: 'makefile mk',
  md: 'md markdown mdx',
  pl: 'pl pm',
  py: 'py pyi rb',
  rs: 'rs',
  sql: 'sql',
  toml: 'toml',
  ts: 'ts mts cts tsx',
  xml: 'xml svg plist',
  yaml: 'yaml yml',
};

const languageByType = new Map(
  Object.entries(fileTypes).flatMap(([language, types]) =>
    types.split(' ').map((type) => [type, languages[language as Language]] as const),
  ),
);

const PLAIN: Style = {};

/** Green and red are left to additions and removals. */
const tokenStyles: Partial<Record<ShjToken, Style>> = {
  kwd: { color: AGENT },
  section: { color: AGENT },
  str: { color: WARNING },
  esc: { color: WARNING },
  num: { color: ACTIVE },
  bool: { color: ACTIVE },
  type: { color: ACTIVE },
  class: { color: ACTIVE },
  func: { color: ACCENT },
  cmnt: { italic: true },
};

/** The grammars are regular expressions, which can take seconds over generated code. */
const MAX_LINE_LENGTH = 500;

/** The spans of each line. `lines` must be printable, and follow each other in the file. */
export function highlightSyntax(path: string, lines: readonly string[]): Span[][] {
  const language = languageByType.get(path.split(/[/.]/).at(-1)?.toLowerCase() ?? '');
  const highlighted: Span[][] = [[]];
  const add = (token: string, type?: ShjToken) =>
    token.split('\n').forEach((text, index) => {
      if (index > 0) highlighted.push([]);
      if (text) highlighted.at(-1)?.push({ text, style: (type && tokenStyles[type]) ?? PLAIN });
    });
  const source = lines.map((line) => (line.length > MAX_LINE_LENGTH ? '' : line)).join('\n');
  if (language) tokenizeWith(source, language, add, { languages });
  return lines.map((text, index) => {
    const spans = highlighted[index] ?? [];
    return spans.map((one) => one.text).join('') === text ? spans : [{ text, style: PLAIN }];
  });
}

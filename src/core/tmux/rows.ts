/** How to ask tmux for one value, and how to read its answer. */
export interface Field<T> {
  format: string;
  parse(raw: string): T;
}

type Fields = Record<string, Field<unknown>>;
export type Row<F extends Fields> = { [Name in keyof F]: ReturnType<F[Name]['parse']> };

// No separator is safe, so the server quotes free text. `q` puts a backslash before each | and \, and
// costs the server a tenth of a substitution.
const quoted = (variable: string) => `#{q:${variable}}`;

const namedEscapes: Record<string, string> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** Also undoes what tmux 3.4 and 3.5a add as they print: C escapes, and in 3.4 another backslash before $. */
export function decode(raw: string): string {
  if (!raw.includes('\\')) return raw;
  return raw.replace(/(?:\\[0-7]{3})+|\\\\(\$)|\\([^])/g, (run, dollar?: string, character?: string) => {
    if (dollar) return dollar;
    if (character) return namedEscapes[character] ?? character;
    const octets = run.split('\\').slice(1);
    return Buffer.from(octets.map((octet) => parseInt(octet, 8))).toString();
  });
}

export const field = {
  /** A value that tmux makes, such as an id. */
  word: (variable: string): Field<string> => ({
    format: `#{${variable}}`,
    // tmux 3.4 prints a session's id as \$1 in some positions.
    parse: (raw) => raw.replaceAll('\\', ''),
  }),
  text: (variable: string): Field<string> => ({ format: quoted(variable), parse: decode }),
  flag: (variable: string): Field<boolean> => ({
    format: `#{?${variable},1,0}`,
    parse: (raw) => raw === '1',
  }),
  number: (variable: string): Field<number> => ({ format: `#{${variable}}`, parse: Number }),
  numberOrNull: (variable: string): Field<number | null> => ({
    format: `#{${variable}}`,
    parse: (raw) => (/^\d+$/.test(raw) ? Number(raw) : null),
  }),
};

/** Up to and with the next | that is not quoted. A value may span lines. */
const cell = /[^|\\]*(?:\\[^][^|\\]*)*\|/g;

/** A kind of output row. The tag tells it from other kinds, and from what users' hooks print. */
export function rowKind<F extends Fields>(tag: string, fields: F) {
  const entries = Object.entries(fields);
  const pattern = new RegExp(`^${tag}\\|((?:${cell.source}){${entries.length}})`, 'gm');
  const asRow = ([, text = '']: string[]) => {
    const cells = text.match(cell) ?? [];
    const row: Record<string, unknown> = {};
    entries.forEach(([name, { parse }], index) => (row[name] = parse(cells[index]?.slice(0, -1) ?? '')));
    return row as Row<F>;
  };
  return {
    format: [tag, ...entries.map(([, { format }]) => format), ''].join('|'),
    parse: (output: string): Row<F>[] => Array.from(output.matchAll(pattern), asRow),
  };
}

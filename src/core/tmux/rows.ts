/** How to ask tmux for one value, and how to read its answer. */
export interface Field<T> {
  format: string;
  parse(raw: string): T;
}

type Fields = Record<string, Field<unknown>>;
export type Row<F extends Fields> = { [Name in keyof F]: ReturnType<F[Name]['parse']> };

// The server encodes free text itself: no separator is safe, and some versions escape what they print.
const encoded = (variable: string) => `#{s/%/%25/;s/[|]/%7C/;s/\n/%0A/;s/[$]/%24/;s/[\\\\]/%5C/:${variable}}`;

const namedEscapes: Record<string, string> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  r: '\r',
  s: ' ',
  t: '\t',
  v: '\v',
};

export function decode(raw: string): string {
  if (!/[%\\]/.test(raw)) return raw;
  return raw
    .replace(/(?:\\[0-7]{3})+|\\(.)/g, (run, letter?: string) => {
      if (letter) return namedEscapes[letter] ?? letter;
      const octets = run.split('\\').slice(1);
      return Buffer.from(octets.map((octet) => parseInt(octet, 8))).toString();
    })
    .replace(/%(25|7C|0A|24|5C)/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
}

export const field = {
  /** A value that tmux makes, such as an id. */
  word: (variable: string): Field<string> => ({
    format: `#{${variable}}`,
    // tmux 3.4 prints a session's id as \$1 in some positions.
    parse: (raw) => raw.replaceAll('\\', ''),
  }),
  text: (variable: string): Field<string> => ({ format: encoded(variable), parse: decode }),
  /** Text that is mostly unset, which spares the server the encoding. */
  option: (name: string): Field<string> => ({ format: `#{?#{n:${name}},${encoded(name)},}`, parse: decode }),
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

/** A kind of output line. The tag tells it from other kinds, and from what users' hooks print. */
export function rowKind<F extends Fields>(tag: string, fields: F) {
  const entries = Object.entries(fields);
  return {
    format: [tag, ...entries.map(([, { format }]) => format)].join('|'),
    parse: (output: string): Row<F>[] =>
      output
        .split('\n')
        .filter((line) => line.startsWith(`${tag}|`))
        .map((line) => {
          const values = line.split('|');
          return Object.fromEntries(
            entries.map(([name, column], index) => [name, column.parse(values[index + 1] ?? '')]),
          ) as Row<F>;
        }),
  };
}

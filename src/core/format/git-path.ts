// git's quoting of file names, which is that of a C string.
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/** Bytes that are not UTF-8 become U+FFFD. */
export const unquotePath = (quoted: string): string => unquoteBytes(quoted).toString();

export function unquoteBytes(quoted: string): Buffer {
  if (!quoted.startsWith('"')) return Buffer.from(quoted);
  const bytes = Buffer.from(quoted.slice(1, -1))
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1');
}

// Control characters, line separators and bidirectional text controls.
const unprintable = /[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Replaces unprintable characters, so that the text is safe to show on one line of a terminal. */
export function printable(text: string): string {
  return text.replace(unprintable, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : '\ufffd';
  });
}

/** Like `printable`, but keeps newlines and tabs. */
export function printableLines(text: string): string {
  return text.replace(/[^\n\t]+/g, printable);
}

/** Quotes `text` as one word for a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w%+,./:@-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export function shellLine(argv: readonly string[]): string {
  return argv.map(shellWord).join(' ');
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** The first UTF-8 character boundary at or after `offset`. */
export function nextBoundary(bytes: Uint8Array, offset: number): number {
  let boundary = offset;
  while (boundary < offset + 3 && ((bytes[boundary] ?? 0) & 0xc0) === 0x80) boundary++;
  return boundary;
}

/** The longest suffix of `text` that fits in `maxBytes` without splitting a character. */
export function lastBytes(text: string, maxBytes: number): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= maxBytes) return text;
  return bytes.toString('utf8', nextBoundary(bytes, bytes.length - maxBytes));
}

const shortEscapes = '"\\\b\f\n\r\t';

/** How many of these bytes, taken in order, fit in `maxBytes` once they are escaped for JSON. */
function countFitting(length: number, byteAt: (index: number) => number, maxBytes: number): number {
  if (maxBytes === Infinity) return length;
  for (let count = 0, used = 0; count < length; count++) {
    const byte = byteAt(count);
    used += shortEscapes.includes(String.fromCharCode(byte)) ? 2 : byte < 0x20 ? 6 : 1;
    if (used > maxBytes) return count;
  }
  return length;
}

/** The longest prefix that fits in `maxBytes` as a JSON string. It may end inside a UTF-8 character. */
export function firstInJson(bytes: Buffer, maxBytes: number): Buffer {
  return bytes.subarray(
    0,
    countFitting(bytes.length, (index) => bytes[index] ?? 0, maxBytes),
  );
}

/** Like `firstInJson`, but returns a suffix. */
export function lastInJson(bytes: Buffer, maxBytes: number): Buffer {
  const { length } = bytes;
  return bytes.subarray(length - countFitting(length, (index) => bytes[length - 1 - index] ?? 0, maxBytes));
}

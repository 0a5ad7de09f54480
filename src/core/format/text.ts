// Control characters, line separators, and the marks that reorder text on screen.
const unprintable = /[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Text that is safe to show on one line of a terminal. */
export function printable(text: string): string {
  return text.replace(unprintable, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : '\ufffd';
  });
}

/** Like `printable`, but keeps lines and tabs. */
export function printableLines(text: string): string {
  return text.replace(/[^\n\t]+/g, printable);
}

/** One word for a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w%+,./:@-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export function shellLine(argv: readonly string[]): string {
  return argv.map(shellWord).join(' ');
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** The first character boundary at or after `offset` in UTF-8. */
export function nextBoundary(bytes: Uint8Array, offset: number): number {
  let boundary = offset;
  while (boundary < offset + 3 && ((bytes[boundary] ?? 0) & 0xc0) === 0x80) boundary++;
  return boundary;
}

/** The end of `text` that fits in `maxBytes`, cut between characters. */
export function lastBytes(text: string, maxBytes: number): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= maxBytes) return text;
  return bytes.toString('utf8', nextBoundary(bytes, bytes.length - maxBytes));
}

const shortEscapes = '"\\\b\f\n\r\t';

/** How many of these bytes, taken in order, fit in `maxBytes` of a JSON string. */
function countFitting(length: number, byteAt: (index: number) => number, maxBytes: number): number {
  if (maxBytes === Infinity) return length;
  for (let count = 0, used = 0; count < length; count++) {
    const byte = byteAt(count);
    used += shortEscapes.includes(String.fromCharCode(byte)) ? 2 : byte < 0x20 ? 6 : 1;
    if (used > maxBytes) return count;
  }
  return length;
}

/** The start of UTF-8 text that takes at most `maxBytes` in a JSON string. It may end inside a character. */
export function firstInJson(bytes: Buffer, maxBytes: number): Buffer {
  return bytes.subarray(
    0,
    countFitting(bytes.length, (index) => bytes[index] ?? 0, maxBytes),
  );
}

/** As `firstInJson`, from the end. */
export function lastInJson(bytes: Buffer, maxBytes: number): Buffer {
  const { length } = bytes;
  return bytes.subarray(length - countFitting(length, (index) => bytes[length - 1 - index] ?? 0, maxBytes));
}

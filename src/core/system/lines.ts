/**
 * The start and end of a line that exceeded the limit. A message's id can usually be found in one of them.
 */
export interface LongLine {
  start: string;
  end: string;
}

const NEWLINE = 0x0a;
const END_BYTES = 256;

/** Yields the lines of a stream, buffering at most `maxBytes`. An unterminated last line is dropped. */
export async function* boundedLines(
  input: AsyncIterable<Buffer>,
  maxBytes: number,
): AsyncGenerator<string | LongLine> {
  let parts: Buffer[] = [];
  let size = 0;
  let start: string | undefined;
  const keep = (part: Buffer) => {
    parts.push(part);
    size += part.length;
    if (size <= maxBytes) return;
    start ??= Buffer.concat(parts, Math.min(size, END_BYTES)).toString();
    parts = [Buffer.concat(parts.slice(-2)).subarray(-END_BYTES)];
  };

  for await (let chunk of input) {
    for (let at = chunk.indexOf(NEWLINE); at !== -1; at = chunk.indexOf(NEWLINE)) {
      keep(chunk.subarray(0, at));
      const text = Buffer.concat(parts).toString();
      const line = start === undefined ? text : { start, end: text };
      [parts, size, start, chunk] = [[], 0, undefined, chunk.subarray(at + 1)];
      yield line;
    }
    keep(chunk);
  }
}

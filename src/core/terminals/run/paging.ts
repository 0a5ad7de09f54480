import { LeasemuxError } from '../../errors.js';
import { nextBoundary } from '../../text.js';
import type { TerminalHandle } from '../handle.js';
import { endOf, type Run, runsOf } from './runs.js';
import { readSpool, spoolSize } from './spool.js';

export interface Bounds {
  maxBytes: number;
  maxLines: number;
}

export interface Page {
  text: string;
  truncated: boolean;
  /** Where to go on reading. Null at the end of output that is complete. */
  cursor: string | null;
  /** Bytes before this page that are no longer kept. */
  skipped?: number;
}

const NEWLINE = 0x0a;
const NOTE_BYTES = 64;
/** zsh prints this before its prompt hook can end a run that was aborted. */
const ZSH_LINE_END_MARK = /[%#] +\r \r$/;

export const cursorAt = ({ nonce }: Run, offset: number) => `${nonce}:${offset}`;

/** Without a last character that is incomplete. */
function wholeCharacters(bytes: Buffer): Buffer {
  const lead = bytes.findLastIndex((byte) => (byte & 0xc0) !== 0x80);
  const byte = bytes[lead] ?? 0;
  const length = byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : byte >= 0xc0 ? 2 : 1;
  return lead + length > bytes.length ? bytes.subarray(0, Math.max(0, lead)) : bytes;
}

function firstLines(bytes: Buffer, count: number): Buffer {
  let end = 0;
  for (let line = 0; line < count; line++) {
    end = bytes.indexOf(NEWLINE, end) + 1;
    if (end === 0) return bytes;
  }
  return bytes.subarray(0, end);
}

function lastLines(bytes: Buffer, count: number): Buffer {
  let start = bytes.length - 1;
  for (let line = 0; line < count; line++) {
    start = start > 0 ? bytes.lastIndexOf(NEWLINE, start - 1) : -1;
    if (start === -1) return bytes;
  }
  return bytes.subarray(start + 1);
}

/** All of a run's output, or its head and tail with a cursor for the rest. */
export function summarise(run: Run, { maxBytes, maxLines }: Bounds): Page {
  const isOver = endOf(run) !== null;
  const size = spoolSize(run.directory);
  const { bytes } = readSpool(run.directory, 0, Math.min(size, maxBytes));
  if (size <= maxBytes && firstLines(bytes, maxLines).length === size) {
    const shown = isOver ? bytes : wholeCharacters(bytes);
    return {
      text: shown.toString().replace(ZSH_LINE_END_MARK, ''),
      truncated: endOf(run)?.lostStart === true,
      cursor: isOver ? null : cursorAt(run, shown.length),
    };
  }
  const halfBytes = Math.max(0, Math.floor((maxBytes - NOTE_BYTES) / 2));
  const halfLines = Math.floor((maxLines - 1) / 2);
  const head = wholeCharacters(firstLines(bytes.subarray(0, halfBytes), halfLines));
  const tailStart = Math.max(head.length, size - halfBytes);
  const end = lastLines(readSpool(run.directory, tailStart, size - tailStart).bytes, halfLines);
  const tail = wholeCharacters(end.subarray(nextBoundary(end, 0)));
  const note = `${head.at(-1) === NEWLINE ? '' : '\n'}[... ${size - head.length - tail.length} bytes left out ...]\n`;
  return {
    text: head.toString() + note + tail.toString(),
    truncated: true,
    cursor: cursorAt(run, head.length),
  };
}

export function readPage(terminal: TerminalHandle, cursor: string, { maxBytes, maxLines }: Bounds): Page {
  const [, nonce, offsetText] = /^([0-9a-f]+):(\d{1,15})$/.exec(cursor) ?? [];
  if (!nonce)
    throw new LeasemuxError(
      'bad_input',
      `"${cursor}" is not a cursor.`,
      'Pass one as run or read returned it.',
    );
  const run = runsOf(terminal).find((candidate) => candidate.nonce === nonce);
  if (!run)
    throw new LeasemuxError(
      'not_found',
      'The output of that cursor is no longer kept.',
      'Run the command again.',
    );

  const offset = Number(offsetText);
  const isOver = endOf(run) !== null;
  const { start, bytes } = readSpool(run.directory, offset, maxBytes);
  const first = nextBoundary(bytes, 0);
  const taken = firstLines(bytes.subarray(first), maxLines);
  const size = spoolSize(run.directory);
  // A broken character is passed as it is where waiting cannot mend it.
  const isLast = isOver && start + first + taken.length >= size;
  const page =
    isLast || (wholeCharacters(taken).length === 0 && start + bytes.length < size)
      ? taken
      : wholeCharacters(taken);
  const next = start + first + page.length;
  return {
    text: page.toString(),
    truncated: next < size,
    cursor: isLast ? null : cursorAt(run, next),
    ...(start > offset && { skipped: start + first - offset }),
  };
}

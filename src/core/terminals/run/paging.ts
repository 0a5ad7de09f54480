import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { firstInJson, lastInJson, nextBoundary } from '../../format/text.js';
import { isAgent } from '../../leases/lease-state.js';
import { redactionStrings } from '../../redact.js';
import type { TerminalHandle } from '../handle.js';
import { resumeAt, revisionOf } from './frame.js';
import { Output } from './output.js';
import { endOf, type Run, runsOf } from './runs.js';

export interface Bounds {
  maxBytes: number;
  maxLines: number;
  /** The maximum size of the text when encoded as a JSON string. */
  maxJsonBytes?: number;
  /** Strings to redact. */
  secretStrings?: readonly string[];
}

export interface Page {
  text: string;
  truncated: boolean;
  /** Where to continue reading. Null at the end of a finished command's output. */
  cursor: string | null;
  /** The number of bytes before this page that have been discarded. */
  skipped?: number;
  /**
   * The number of bytes before the cursor that were redrawn after they were read. This page replaces them.
   */
  redrawn?: number;
}

const NEWLINE = 0x0a;
const NOTE_BYTES = 64;
/** With a small limit, favor the tail, where a command reports its result. */
const SHORT_HEAD_SHARE = 0.2;
/** Enough for any single character, so that every page makes progress. */
const MIN_JSON_BYTES = 6;

/** Adds the caller's JSON size limit and redaction strings to a terminal's bounds. */
export function boundsFor({ actor, secrets }: Call, bounds: Bounds, maxJsonBytes?: number): Bounds {
  return {
    ...bounds,
    maxJsonBytes: maxJsonBytes === undefined ? undefined : Math.max(maxJsonBytes, MIN_JSON_BYTES),
    secretStrings: isAgent(actor) ? redactionStrings(secrets) : [],
  };
}

export function cursorAt({ nonce }: Run, offset: number, output?: Output): string {
  const revision = revisionOf(output?.redraws ?? []);
  return `${nonce}:${offset}${revision > 0 ? `:${revision}` : ''}`;
}

/** Drops an incomplete UTF-8 character at the end. */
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
export function summarise(run: Run, bounds: Bounds): Page {
  const { maxBytes, maxLines, maxJsonBytes = Infinity } = bounds;
  const output = new Output(run, bounds.secretStrings);
  const { size, isComplete } = output;
  const { bytes } = output.read(0, Math.min(size, maxBytes, maxJsonBytes));
  if (size <= maxBytes && firstInJson(firstLines(bytes, maxLines), maxJsonBytes).length === size) {
    const shown = isComplete ? bytes : wholeCharacters(bytes);
    return {
      text: shown.toString(),
      truncated: endOf(run)?.lostStart === true,
      cursor: isComplete ? null : cursorAt(run, shown.length, output),
    };
  }
  const headShare = maxJsonBytes < maxBytes ? SHORT_HEAD_SHARE : 0.5;
  const part = (limit: number, share: number) => Math.max(0, Math.floor((limit - NOTE_BYTES) * share));
  const halfLines = Math.floor((maxLines - 1) / 2);

  const start = firstLines(bytes.subarray(0, part(maxBytes, headShare)), halfLines);
  const head = wholeCharacters(firstInJson(start, part(maxJsonBytes, headShare)));
  const tailStart = Math.max(head.length, size - part(Math.min(maxBytes, maxJsonBytes), 1 - headShare));
  const lines = lastLines(output.read(tailStart, size - tailStart).bytes, halfLines);
  const end = lastInJson(lines, part(maxJsonBytes, 1 - headShare));
  const tail = wholeCharacters(end.subarray(nextBoundary(end, 0)));
  const note = `${head.at(-1) === NEWLINE ? '' : '\n'}[... ${size - head.length - tail.length} bytes left out ...]\n`;
  return {
    text: head.toString() + note + tail.toString(),
    truncated: true,
    cursor: cursorAt(run, head.length, output),
  };
}

export function readPage(terminal: TerminalHandle, cursor: string, bounds: Bounds): Page {
  const { maxBytes, maxLines, maxJsonBytes = Infinity } = bounds;
  const [, nonce, offsetText, revision = 0] = /^([0-9a-f]+):(\d{1,15})(?::(\d{1,15}))?$/.exec(cursor) ?? [];
  if (!nonce)
    throw new LeasemuxError(
      'bad_input',
      `"${cursor}" is not a cursor.`,
      'Pass a cursor exactly as run or read returned it.',
    );
  const run = runsOf(terminal).find((candidate) => candidate.nonce === nonce);
  if (!run)
    throw new LeasemuxError(
      'not_found',
      'The output for that cursor is no longer available.',
      'Run the command again.',
    );

  const output = new Output(run, bounds.secretStrings);
  const { size, isComplete } = output;
  const offset = resumeAt(output.redraws, Number(offsetText), Number(revision));
  const { start, bytes } = output.read(offset, Math.min(maxBytes, maxJsonBytes));
  const first = nextBoundary(bytes, 0);
  const taken = firstInJson(firstLines(bytes.subarray(first), maxLines), maxJsonBytes);
  // An incomplete character is returned as is when no further output can complete it.
  const isLast = isComplete && start + first + taken.length >= size;
  const page =
    isLast || (wholeCharacters(taken).length === 0 && start + bytes.length < size)
      ? taken
      : wholeCharacters(taken);
  const next = start + first + page.length;
  return {
    text: page.toString(),
    truncated: next < size,
    cursor: isLast ? null : cursorAt(run, next, output),
    ...(offset < Number(offsetText) && { redrawn: Number(offsetText) - offset }),
    ...(start > offset && { skipped: start + first - offset }),
  };
}

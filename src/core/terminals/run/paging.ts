import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { isAgent } from '../../leases/lease-state.js';
import { redactionStrings } from '../../redact.js';
import { firstInJson, lastInJson, nextBoundary } from '../../format/text.js';
import type { TerminalHandle } from '../handle.js';
import { resumeAt, revisionOf } from './frame.js';
import { Output } from './output.js';
import { endOf, type Run, runsOf } from './runs.js';

export interface Bounds {
  maxBytes: number;
  maxLines: number;
  /** The most bytes that the text may take as a JSON string. */
  maxJsonBytes?: number;
  /** Texts that the reader must not see. */
  needles?: readonly string[];
}

export interface Page {
  text: string;
  truncated: boolean;
  /** Where to go on reading. Null at the end of output that is complete. */
  cursor: string | null;
  /** Bytes before this page that are no longer kept. */
  skipped?: number;
  /** The last bytes before the cursor have been redrawn since they were read. This page replaces so many. */
  redrawn?: number;
}

const NEWLINE = 0x0a;
const NOTE_BYTES = 64;
/** When little fits, the end matters most: that is where a command says how it went. */
const SHORT_HEAD_SHARE = 0.2;
/** Any one character fits, so that every page makes progress. */
const MIN_JSON_BYTES = 6;

/** A terminal's bounds, for this caller. */
export function boundsFor({ actor, secrets }: Call, bounds: Bounds, maxJsonBytes?: number): Bounds {
  return {
    ...bounds,
    maxJsonBytes: maxJsonBytes === undefined ? undefined : Math.max(maxJsonBytes, MIN_JSON_BYTES),
    needles: isAgent(actor) ? redactionStrings(secrets) : [],
  };
}

export function cursorAt({ nonce }: Run, offset: number, output?: Output): string {
  const revision = revisionOf(output?.redraws ?? []);
  return `${nonce}:${offset}${revision > 0 ? `:${revision}` : ''}`;
}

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
export function summarise(run: Run, bounds: Bounds): Page {
  const { maxBytes, maxLines, maxJsonBytes = Infinity } = bounds;
  const output = new Output(run, bounds.needles);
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
      'Pass one as run or read returned it.',
    );
  const run = runsOf(terminal).find((candidate) => candidate.nonce === nonce);
  if (!run)
    throw new LeasemuxError(
      'not_found',
      'The output of that cursor is no longer kept.',
      'Run the command again.',
    );

  const output = new Output(run, bounds.needles);
  const { size, isComplete } = output;
  const offset = resumeAt(output.redraws, Number(offsetText), Number(revision));
  const { start, bytes } = output.read(offset, Math.min(maxBytes, maxJsonBytes));
  const first = nextBoundary(bytes, 0);
  const taken = firstInJson(firstLines(bytes.subarray(first), maxLines), maxJsonBytes);
  // A broken character is passed as it is where waiting cannot mend it.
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

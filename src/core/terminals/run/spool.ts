import { closeSync, constants, openSync, readdirSync, readSync, rmSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { unlessRemoved } from './records.js';

const SEGMENT_BYTES = 1024 * 1024;
const segmentPath = (directory: string, index: number) => join(directory, `segment.${index}`);

// Writes at an explicit position, so that two writers of the same stream do not corrupt it.
function writeAt(path: string, bytes: Buffer, position: number): void {
  const descriptor = unlessRemoved(() => openSync(path, constants.O_WRONLY | constants.O_CREAT, 0o600));
  if (descriptor === undefined) return;
  try {
    for (let done = 0; done < bytes.length;)
      done += writeSync(descriptor, bytes, done, bytes.length - done, position + done);
  } finally {
    closeSync(descriptor);
  }
}

/** Appends to a stream on disk. Only the first segment and the last two are retained. */
export class SpoolWriter {
  constructor(
    private readonly directory: string,
    private size = 0,
  ) {}

  append(bytes: Buffer): void {
    for (let rest = bytes; rest.length > 0;) {
      const index = Math.floor(this.size / SEGMENT_BYTES);
      const part = rest.subarray(0, SEGMENT_BYTES - (this.size % SEGMENT_BYTES));
      if (this.size % SEGMENT_BYTES === 0 && index > 2)
        rmSync(segmentPath(this.directory, index - 2), { force: true });
      writeAt(segmentPath(this.directory, index), part, this.size % SEGMENT_BYTES);
      this.size += part.length;
      rest = rest.subarray(part.length);
    }
  }
}

function segmentsOf(directory: string): number[] {
  return (unlessRemoved(() => readdirSync(directory)) ?? [])
    .flatMap((name) => (name.startsWith('segment.') ? [Number(name.slice('segment.'.length))] : []))
    .sort((a, b) => a - b);
}

/** The total number of bytes written, including discarded segments. */
export function spoolSize(directory: string): number {
  const last = segmentsOf(directory).at(-1);
  if (last === undefined) return 0;
  const stats = statSync(segmentPath(directory, last), { throwIfNoEntry: false });
  return stats ? last * SEGMENT_BYTES + stats.size : spoolSize(directory);
}

function readSegment(path: string, position: number, length: number): Buffer {
  let descriptor: number;
  try {
    descriptor = openSync(path, 'r');
  } catch {
    // The segment was just discarded.
    return Buffer.alloc(0);
  }
  const buffer = Buffer.alloc(length);
  const read = readSync(descriptor, buffer, 0, length, position);
  closeSync(descriptor);
  return buffer.subarray(0, read);
}

/**
 * Reads contiguous bytes from `offset`, or from the next retained byte if that part was discarded. Offsets
 * are stable.
 */
export function readSpool(
  directory: string,
  offset: number,
  maxBytes: number,
): { start: number; bytes: Buffer } {
  const first = segmentsOf(directory).find((index) => (index + 1) * SEGMENT_BYTES > offset);
  const start = Math.max(offset, (first ?? 0) * SEGMENT_BYTES);
  const parts: Buffer[] = [];
  for (let position = start; position < start + maxBytes;) {
    const index = Math.floor(position / SEGMENT_BYTES);
    const part = readSegment(
      segmentPath(directory, index),
      position % SEGMENT_BYTES,
      Math.min(start + maxBytes - position, SEGMENT_BYTES),
    );
    if (part.length === 0) break;
    parts.push(part);
    position += part.length;
  }
  return { start, bytes: Buffer.concat(parts) };
}

export function replaceSpool(directory: string, bytes: Buffer): void {
  for (const index of segmentsOf(directory)) rmSync(segmentPath(directory, index), { force: true });
  new SpoolWriter(directory).append(bytes);
}

/** Masks the strings in place, keeping their length so that cursors stay valid. */
export function maskInBytes(bytes: Buffer, secretStrings: readonly string[]): void {
  for (const secret of secretStrings) {
    for (let at = bytes.indexOf(secret); at !== -1; at = bytes.indexOf(secret, at + 1))
      bytes.fill('*', at, at + Buffer.byteLength(secret));
  }
}

/** Use only on a finished stream. */
export function maskInSpool(directory: string, secretStrings: readonly string[]): void {
  if (secretStrings.length === 0) return;
  const segments = segmentsOf(directory).map((index) => segmentPath(directory, index));
  const whole = Buffer.concat(segments.map((path) => readSegment(path, 0, SEGMENT_BYTES)));
  maskInBytes(whole, secretStrings);
  segments.forEach((path, index) =>
    writeAt(path, whole.subarray(index * SEGMENT_BYTES, (index + 1) * SEGMENT_BYTES), 0),
  );
}

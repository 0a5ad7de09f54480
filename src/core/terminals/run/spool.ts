import { closeSync, constants, openSync, readdirSync, readSync, rmSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { unlessRemoved } from './records.js';

const SEGMENT_BYTES = 1024 * 1024;
const segmentPath = (directory: string, index: number) => join(directory, `segment.${index}`);

// By position, so that two writers of the same stream do no harm.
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

/** Appends to a stream on disk, of which the first segment and the last two are kept. */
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

/** How many bytes were ever written. */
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
    // It was rotated away just now.
    return Buffer.alloc(0);
  }
  const buffer = Buffer.alloc(length);
  const read = readSync(descriptor, buffer, 0, length, position);
  closeSync(descriptor);
  return buffer.subarray(0, read);
}

/** Unbroken bytes from `offset`, or from the first byte after it that is still kept. Offsets never move. */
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

/** Overwrites these texts at the same length, so that no cursor drifts. */
export function maskInBytes(bytes: Buffer, needles: readonly string[]): void {
  for (const needle of needles) {
    for (let at = bytes.indexOf(needle); at !== -1; at = bytes.indexOf(needle, at + 1))
      bytes.fill('*', at, at + Buffer.byteLength(needle));
  }
}

/** For a stream that is finished. */
export function maskInSpool(directory: string, needles: readonly string[]): void {
  if (needles.length === 0) return;
  const segments = segmentsOf(directory).map((index) => segmentPath(directory, index));
  const whole = Buffer.concat(segments.map((path) => readSegment(path, 0, SEGMENT_BYTES)));
  maskInBytes(whole, needles);
  segments.forEach((path, index) =>
    writeAt(path, whole.subarray(index * SEGMENT_BYTES, (index + 1) * SEGMENT_BYTES), 0),
  );
}

import { readFrame, type Redraw } from './frame.js';
import { endOf, type Run } from './runs.js';
import { maskInBytes, readSpool, spoolSize } from './spool.js';

/** A snapshot of a run's output: the spool, followed by the frame that may still be redrawn. */
export class Output {
  readonly isComplete: boolean;
  readonly size: number;
  readonly redraws: readonly Redraw[];
  private readonly frame: Buffer;
  private readonly frameOffset: number;

  constructor(
    private readonly run: Run,
    /** Strings to mask. Masking happens here because a page may end in the middle of one. */
    private readonly secretStrings: readonly string[] = [],
  ) {
    // Read the frame first, because it is removed after the end is written.
    const latest = readFrame(run.directory);
    const end = endOf(run);
    const frame = end ? null : latest;
    this.isComplete = end !== null;
    this.redraws = (end ?? frame)?.redraws ?? [];
    this.frame = Buffer.from(frame?.text ?? '');
    this.frameOffset = frame?.offset ?? spoolSize(run.directory);
    this.size = this.frameOffset + this.frame.length;
  }

  /** Reads contiguous bytes from `offset`, or from the next retained byte if that part was discarded. */
  read(offset: number, maxBytes: number): { start: number; bytes: Buffer } {
    const { start, bytes } = this.readUnmasked(offset, maxBytes);
    if (this.secretStrings.length === 0) return { start, bytes };
    const margin = Math.max(...this.secretStrings.map((secret) => Buffer.byteLength(secret)));
    const around = (from: number, length: number) => {
      const part = this.readUnmasked(from, length);
      return part.start === from ? part.bytes : Buffer.alloc(0);
    };
    const before = around(Math.max(0, start - margin), Math.min(start, margin));
    const whole = Buffer.concat([before, bytes, around(start + bytes.length, margin)]);
    maskInBytes(whole, this.secretStrings);
    return { start, bytes: whole.subarray(before.length, before.length + bytes.length) };
  }

  /** All retained output. */
  text(): string {
    const parts: Buffer[] = [];
    for (let offset = 0; offset < this.size;) {
      const { start, bytes } = this.read(offset, this.size - offset);
      if (bytes.length === 0) break;
      parts.push(bytes);
      offset = start + bytes.length;
    }
    return Buffer.concat(parts).toString();
  }

  private readUnmasked(offset: number, maxBytes: number): { start: number; bytes: Buffer } {
    const { frame, frameOffset } = this;
    if (offset >= frameOffset)
      return { start: offset, bytes: frame.subarray(offset - frameOffset, offset - frameOffset + maxBytes) };
    const { start, bytes } = readSpool(this.run.directory, offset, maxBytes);
    const finished = bytes.subarray(0, Math.max(0, frameOffset - start));
    const rest = start + finished.length === frameOffset ? maxBytes - finished.length : 0;
    return { start, bytes: Buffer.concat([finished, frame.subarray(0, rest)]) };
  }
}

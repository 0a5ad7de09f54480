// The frame is the tail of a running command's output, which can still be redrawn. It is stored separately
// because the spool is append-only.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readRecord, writeRecord } from './records.js';

export interface Frame {
  /** The byte offset of `text` in the output. */
  offset: number;
  text: string;
  /** The redraws that a reader may have missed, oldest first. Revisions and offsets both increase. */
  redraws: Redraw[];
}

/** This revision changed the output from `offset` onwards. */
export type Redraw = [revision: number, offset: number];

const KEPT_REDRAWS = 64;
const NEWLINE = 0x0a;

export const readFrame = (directory: string) => readRecord<Frame>(directory, 'frame');
export const removeFrame = (directory: string) => rmSync(join(directory, 'frame'), { force: true });

export const revisionOf = (redraws: readonly Redraw[]) => redraws.at(-1)?.[0] ?? 0;

/** The offset at which to resume, for a reader that has read an earlier revision up to `offset`. */
export function resumeAt(redraws: readonly Redraw[], offset: number, revision: number): number {
  return Math.min(offset, redraws.find(([later]) => later > revision)?.[1] ?? offset);
}

function withRedraw(redraws: readonly Redraw[], offset: number): Redraw[] {
  const all: Redraw[] = [
    ...redraws.filter(([, earlier]) => earlier < offset),
    [revisionOf(redraws) + 1, offset],
  ];
  const [first, second, ...rest] = all;
  // Merging the oldest two can make a slow reader reread more than necessary, but never miss a change.
  return first && second && all.length > KEPT_REDRAWS ? [[second[0], first[1]], ...rest] : all;
}

export class FrameWriter {
  redraws: Redraw[] = [];
  private offset = 0;
  private bytes = Buffer.alloc(0);

  constructor(private readonly directory: string) {}

  /**
   * Replaces the previous frame with `finished`, which is now in the spool, followed by the new frame `text`.
   */
  advance(finished: Buffer, text: string): void {
    const [old, next] = [this.bytes, Buffer.from(text)];
    const now = Buffer.concat([finished.subarray(0, old.length), next]);
    if (!now.subarray(0, old.length).equals(old)) {
      const changed = old.findIndex((byte, index) => byte !== now[index]);
      const lineStart = old.subarray(0, changed).lastIndexOf(NEWLINE) + 1;
      this.redraws = withRedraw(this.redraws, this.offset + lineStart);
    }
    this.offset += finished.length;
    this.bytes = next;
  }

  publish(): void {
    const { offset, bytes, redraws } = this;
    writeRecord(this.directory, 'frame', { offset, text: bytes.toString(), redraws } satisfies Frame);
  }
}

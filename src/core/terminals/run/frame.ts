// The end of an unfinished output can still be redrawn, so it is kept beside the spool, which only grows.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readRecord, writeRecord } from './records.js';

export interface Frame {
  /** Where in the output its text starts. */
  offset: number;
  text: string;
  /** The redraws that a reader may have missed, oldest first. Both numbers rise along the list. */
  redraws: Redraw[];
}

/** The output changed from `offset` on, which made this revision of it. */
export type Redraw = [revision: number, offset: number];

const KEPT_REDRAWS = 64;
const NEWLINE = 0x0a;

export const readFrame = (directory: string) => readRecord<Frame>(directory, 'frame');
export const removeFrame = (directory: string) => rmSync(join(directory, 'frame'), { force: true });

export const revisionOf = (redraws: readonly Redraw[]) => redraws.at(-1)?.[0] ?? 0;

/** Where a reader who has read up to `offset` of an earlier revision must go on. */
export function resumeAt(redraws: readonly Redraw[], offset: number, revision: number): number {
  return Math.min(offset, redraws.find(([later]) => later > revision)?.[1] ?? offset);
}

function withRedraw(redraws: readonly Redraw[], offset: number): Redraw[] {
  const all: Redraw[] = [
    ...redraws.filter(([, earlier]) => earlier < offset),
    [revisionOf(redraws) + 1, offset],
  ];
  const [first, second, ...rest] = all;
  // Merging the oldest two makes a slow reader go back further than it must, and never too little.
  return first && second && all.length > KEPT_REDRAWS ? [[second[0], first[1]], ...rest] : all;
}

export class FrameWriter {
  redraws: Redraw[] = [];
  private offset = 0;
  private bytes = Buffer.alloc(0);

  constructor(private readonly directory: string) {}

  /** Notes that the last frame has become `finished`, which is in the spool now, and then `text`. */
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

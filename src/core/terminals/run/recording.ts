import { recordingInterrupted, type RunEnd, unlessSuspended } from './ending.js';
import { OutputFilter, SecretFilter } from './filters.js';
import { FrameWriter, type Redraw, removeFrame } from './frame.js';
import { originOf } from './origin.js';
import { readRecord, writeRecord } from './records.js';
import { Screen } from './screen.js';
import { SpoolWriter } from './spool.js';

/** The content of a run's `end` file. */
export type StoredEnd = RunEnd & { redraws?: Redraw[] };

const DEFAULT_SIZE = { columns: 80, rows: 24 };
const BATCH_MS = 5;

/** Writes one run's output and result to disk, where any process can read them. */
export class Recording {
  private readonly filter: OutputFilter;
  /** Masks before rendering, because a partly overwritten secret would no longer match. */
  private readonly maskSent: SecretFilter;
  /** Masks after rendering too, because redraws can assemble a secret from pieces. */
  private readonly maskDrawn: SecretFilter;
  private readonly screen: Screen;
  private readonly spool: SpoolWriter;
  private readonly frames: FrameWriter;
  private readonly batch: Buffer[] = [];
  private timer: NodeJS.Timeout | undefined;
  private hasEnded = false;

  constructor(
    private readonly directory: string,
    nonce: string,
    secrets: readonly string[],
  ) {
    this.filter = new OutputFilter(nonce);
    this.maskSent = new SecretFilter(secrets);
    this.maskDrawn = new SecretFilter(secrets);
    this.screen = new Screen(originOf(directory)?.size ?? DEFAULT_SIZE);
    this.spool = new SpoolWriter(directory);
    this.frames = new FrameWriter(directory);
  }

  /** Like `write`, but batches small chunks, because publishing a frame has a fixed cost. */
  feed(chunk: Buffer): boolean {
    this.batch.push(chunk);
    this.timer ??= setTimeout(() => this.flush(), BATCH_MS);
    return this.hasEnded;
  }

  /** Returns true once the run has ended. */
  write(chunk: Buffer): boolean {
    const hadStarted = this.filter.started;
    const text = this.filter.feed(chunk);
    if (!this.filter.started) return false;
    const isLast = this.filter.end !== undefined;
    if (!isLast && readRecord(this.directory, 'end')) return true;

    this.draw(text, isLast);
    if (!isLast) this.frames.publish();
    if (!hadStarted) writeRecord(this.directory, 'started', true);
    if (this.filter.end) this.writeEnd(unlessSuspended(this.directory, this.filter.end));
    return isLast;
  }

  /** Ends the recording when no end mark will arrive. */
  stop(): void {
    this.flush();
    if (readRecord(this.directory, 'end')) return;
    // The buffered text may be the start of a secret, so it is dropped.
    const rest = Buffer.from(this.maskDrawn.preview(this.screen.frame()));
    this.spool.append(rest);
    this.writeEnd(recordingInterrupted);
  }

  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const chunks = this.batch.splice(0);
    if (chunks.length > 0) this.hasEnded ||= this.write(Buffer.concat(chunks));
  }

  private draw(text: string, isLast: boolean): void {
    const drawn = this.screen.write(this.maskSent.feed(text, isLast));
    const finished = Buffer.from(this.maskDrawn.feed(isLast ? drawn + this.screen.frame() : drawn, isLast));
    this.spool.append(finished);
    this.frames.advance(finished, isLast ? '' : this.maskDrawn.preview(this.screen.frame()));
  }

  private writeEnd(end: RunEnd): void {
    writeRecord(this.directory, 'end', { ...end, redraws: this.frames.redraws } satisfies StoredEnd);
    removeFrame(this.directory);
  }
}

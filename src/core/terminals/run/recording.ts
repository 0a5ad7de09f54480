import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { needlesOf } from '../../secrets.js';
import { SpoolWriter } from './spool.js';

export interface RunEnd {
  /** Null if the recording stopped before the command did. */
  exitCode: number | null;
  shellExited: boolean;
  /** The output came from the screen, and its start had left the history. */
  lostStart?: boolean;
}

export function writeAtomically(path: string, value: unknown): void {
  writeFileSync(`${path}.${process.pid}`, JSON.stringify(value), { mode: 0o600 });
  renameSync(`${path}.${process.pid}`, path);
}

// All patterns work on latin1 text, in which a character is a byte.
const escapes = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_k][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])?/g;
const unfinished = /(?:\r|\x1b(?:\[[0-?]*[ -/]*|[\]PX^_k][^\x07\x1b\n]*\x1b?|[ -/]*))$/;
const LONGEST_ESCAPE = 8192;

/** Turns what a terminal is sent into the plain output between a run's two marks, in chunks of any size. */
export class OutputFilter {
  started = false;
  end: RunEnd | undefined;
  private held = '';

  constructor(private readonly nonce: string) {}

  feed(chunk: Buffer): Buffer {
    if (this.end) return Buffer.alloc(0);
    let text = this.held + chunk.toString('latin1');
    if (!this.started) {
      const startMark = `\x1b]7701;${this.nonce};start\x07`;
      const index = text.indexOf(startMark);
      this.started = index !== -1;
      this.held = text.slice(-startMark.length);
      if (!this.started) return Buffer.alloc(0);
      text = text.slice(index + startMark.length);
    }

    const endMark = new RegExp(`\x1b\\]7701;${this.nonce};(end|exit)=(\\d+)\x07`).exec(text);
    if (endMark) this.end = { exitCode: Number(endMark[2]), shellExited: endMark[1] === 'exit' };
    this.held = endMark ? '' : (unfinished.exec(text.slice(-LONGEST_ESCAPE))?.[0] ?? '');
    const whole = text.slice(0, endMark?.index ?? text.length - this.held.length);
    // The terminal driver adds a CR before each LF.
    return Buffer.from(whole.replaceAll('\r\n', '\n').replace(escapes, ''), 'latin1');
  }
}

/** Masks secrets in a stream, holding back only what may be the start of one. */
class SecretFilter {
  private held = '';
  private readonly needles: string[];

  constructor(secrets: readonly string[]) {
    this.needles = needlesOf(secrets).map((needle) => Buffer.from(needle).toString('latin1'));
  }

  feed(chunk: Buffer, isLast: boolean): Buffer {
    if (this.needles.length === 0) return chunk;
    const text = this.needles.reduce(
      (masked, needle) => masked.replaceAll(needle, '***'),
      this.held + chunk.toString('latin1'),
    );
    let start = isLast ? text.length : Math.max(0, text.length - (this.needles[0]?.length ?? 0));
    while (start < text.length && !this.needles.some((needle) => needle.startsWith(text.slice(start))))
      start++;
    this.held = text.slice(start);
    return Buffer.from(text.slice(0, start), 'latin1');
  }
}

/** Keeps one run's output and end on disk, where any process can read them. */
export class Recording {
  private readonly filter: OutputFilter;
  private readonly mask: SecretFilter;
  private readonly spool: SpoolWriter;

  constructor(
    private readonly directory: string,
    nonce: string,
    secrets: readonly string[],
  ) {
    this.mask = new SecretFilter(secrets);
    this.filter = new OutputFilter(nonce);
    this.spool = new SpoolWriter(directory);
  }

  /** Returns true once the run has ended. */
  feed(chunk: Buffer): boolean {
    const hadStarted = this.filter.started;
    this.spool.append(this.mask.feed(this.filter.feed(chunk), this.filter.end !== undefined));
    if (this.filter.started && !hadStarted) writeAtomically(join(this.directory, 'started'), true);
    if (this.filter.end) this.stop();
    return this.filter.end !== undefined;
  }

  stop(): void {
    writeAtomically(join(this.directory, 'end'), this.filter.end ?? { exitCode: null, shellExited: false });
  }
}

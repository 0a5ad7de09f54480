// Filters applied to a terminal's output before it is rendered. Each accepts chunks of any size.
import { StringDecoder } from 'node:string_decoder';
import { redactionStrings } from '../../redact.js';
import { redrawEscape } from './screen.js';

// Also matches SO and SI, which switch character sets. In tmux, `tput sgr0` ends with one of them.
const otherEscapes = new RegExp(
  String.raw`[\x0e\x0f]|(?!${redrawEscape.source})\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_k][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])?`,
  'g',
);
const unfinished = /(?:\r\r?|\x1b(?:\[[0-?]*[ -/]*|[\]PX^_k][^\x07\x1b\n]*\x1b?|[ -/]*))$/;
const LONGEST_ESCAPE = 8192;
/** zsh prints this partial-line marker before its prompt hook can end an aborted run. */
const zshLineEndMark = /[%#] +\r \r(?:\x1b\[K)?$/;

export const endMarkOf = (nonce: string) => new RegExp(`\x1b\\]7701;${nonce};(end|exit)=(\\d+)\x07`);

/**
 * Passes the output between a run's start and end marks, removing all escape sequences except those that
 * redraw.
 */
export class OutputFilter {
  started = false;
  end: { exitCode: number; shellExited: boolean } | undefined;
  private buffered = '';
  private readonly decoder = new StringDecoder();

  constructor(private readonly nonce: string) {}

  feed(chunk: Buffer): string {
    if (this.end) return '';
    let text = this.buffered + this.decoder.write(chunk);
    if (!this.started) {
      const startMark = `\x1b]7701;${this.nonce};start\x07`;
      const index = text.indexOf(startMark);
      this.started = index !== -1;
      this.buffered = text.slice(-startMark.length);
      if (!this.started) return '';
      text = text.slice(index + startMark.length);
    }

    const endMark = endMarkOf(this.nonce).exec(text);
    if (endMark) this.end = { exitCode: Number(endMark[2]), shellExited: endMark[1] === 'exit' };
    const whole = text.slice(0, endMark?.index);
    // The terminal driver adds a CR before each LF.
    const clean = (part: string) => part.replaceAll('\r\n', '\n').replace(otherEscapes, '');
    const last = endMark ? '' : (unfinished.exec(whole.slice(-LONGEST_ESCAPE))?.[0] ?? '');
    const passed = clean(whole.slice(0, whole.length - last.length));
    const lineEndMark = zshLineEndMark.exec(passed + (last === '\r' ? last : ''));
    this.buffered = lineEndMark && last === '\r' ? '' : last;
    return passed.slice(0, lineEndMark?.index);
  }
}

/** Masks secrets in a stream, buffering only text that may be the start of one. */
export class SecretFilter {
  private buffered = '';
  private readonly secretStrings: string[];

  constructor(secrets: readonly string[]) {
    this.secretStrings = redactionStrings(secrets);
  }

  feed(chunk: string, isLast: boolean): string {
    const [passed, buffered] = this.split(chunk, isLast);
    this.buffered = buffered;
    return passed;
  }

  /** What `feed` would return, without consuming the chunk. */
  preview(chunk: string): string {
    return this.split(chunk, false)[0];
  }

  private split(chunk: string, isLast: boolean): [passed: string, buffered: string] {
    const { secretStrings } = this;
    if (secretStrings.length === 0) return [chunk, ''];
    const text = secretStrings.reduce(
      (masked, secret) => masked.replaceAll(secret, '***'),
      this.buffered + chunk,
    );
    let start = isLast ? text.length : Math.max(0, text.length - (secretStrings[0]?.length ?? 0));
    while (start < text.length && !secretStrings.some((secret) => secret.startsWith(text.slice(start))))
      start++;
    // Never split an escape sequence, even if its last letter could start a secret.
    const escape = text.lastIndexOf('\x1b', start - 1);
    const length = escape === -1 ? 0 : (redrawEscape.exec(text.slice(escape))?.[0].length ?? 0);
    if (start > escape && start < escape + length) start = escape;
    return [text.slice(0, start), text.slice(start)];
  }
}

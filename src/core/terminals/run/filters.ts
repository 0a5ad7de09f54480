// The stages that a terminal's bytes pass before they are drawn. Each takes chunks of any size.
import { StringDecoder } from 'node:string_decoder';
import { redactionStrings } from '../../redact.js';
import { redrawEscape } from './screen.js';

// With the two characters that switch character sets, one of which ends each `tput sgr0` in tmux.
const otherEscapes = new RegExp(
  String.raw`[\x0e\x0f]|(?!${redrawEscape.source})\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_k][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])?`,
  'g',
);
const unfinished = /(?:\r\r?|\x1b(?:\[[0-?]*[ -/]*|[\]PX^_k][^\x07\x1b\n]*\x1b?|[ -/]*))$/;
const LONGEST_ESCAPE = 8192;
/** zsh prints this before its prompt hook can end a run that was aborted. */
const zshLineEndMark = /[%#] +\r \r(?:\x1b\[K)?$/;

export const endMarkOf = (nonce: string) => new RegExp(`\x1b\\]7701;${nonce};(end|exit)=(\\d+)\x07`);

/** Passes what lies between a run's two marks, with no escape sequences but those that redraw. */
export class OutputFilter {
  started = false;
  end: { exitCode: number; shellExited: boolean } | undefined;
  private held = '';
  private readonly decoder = new StringDecoder();

  constructor(private readonly nonce: string) {}

  feed(chunk: Buffer): string {
    if (this.end) return '';
    let text = this.held + this.decoder.write(chunk);
    if (!this.started) {
      const startMark = `\x1b]7701;${this.nonce};start\x07`;
      const index = text.indexOf(startMark);
      this.started = index !== -1;
      this.held = text.slice(-startMark.length);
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
    this.held = lineEndMark && last === '\r' ? '' : last;
    return passed.slice(0, lineEndMark?.index);
  }
}

/** Masks secrets in a stream, holding back only what may be the start of one. */
export class SecretFilter {
  private held = '';
  private readonly needles: string[];

  constructor(secrets: readonly string[]) {
    this.needles = redactionStrings(secrets);
  }

  feed(chunk: string, isLast: boolean): string {
    const [passed, held] = this.split(chunk, isLast);
    this.held = held;
    return passed;
  }

  /** What `feed` would pass, without taking the chunk. */
  preview(chunk: string): string {
    return this.split(chunk, false)[0];
  }

  private split(chunk: string, isLast: boolean): [passed: string, held: string] {
    const { needles } = this;
    if (needles.length === 0) return [chunk, ''];
    const text = needles.reduce((masked, needle) => masked.replaceAll(needle, '***'), this.held + chunk);
    let start = isLast ? text.length : Math.max(0, text.length - (needles[0]?.length ?? 0));
    while (start < text.length && !needles.some((needle) => needle.startsWith(text.slice(start)))) start++;
    // An escape sequence stays whole, though a secret may start with its last letter.
    const escape = text.lastIndexOf('\x1b', start - 1);
    const length = escape === -1 ? 0 : (redrawEscape.exec(text.slice(escape))?.[0].length ?? 0);
    if (start > escape && start < escape + length) start = escape;
    return [text.slice(0, start), text.slice(start)];
  }
}

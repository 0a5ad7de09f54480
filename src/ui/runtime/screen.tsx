import { writeSync } from 'node:fs';
import { Writable } from 'node:stream';
import { type Instance, render } from 'ink';
import { App } from '../App.js';
import type { Size, State } from '../state/model.js';
import { createStore, type Store } from '../state/store.js';

// The alternate screen, bracketed paste, and no line wrapping. Without wrapping, a terminal that
// disagrees about an emoji's width corrupts one line and not the whole frame.
const ENTER = '\x1b[?1049h\x1b[?2004h\x1b[?7l\x1b[?25l';
const LEAVE = '\x1b[0m\x1b[?25h\x1b[?7h\x1b[?2004l\x1b[?1049l';
// Report buttons and the wheel in SGR format. Movement is left off, to avoid needless wake-ups.
const MOUSE_ON = '\x1b[?1000h\x1b[?1006h';
const MOUSE_OFF = '\x1b[?1000l\x1b[?1006l';
const CLEAR = '\x1b[2J';
const synchronized = (output: string) => `\x1b[?2026h${output}\x1b[?2026l`;

/**
 * Controls the terminal while the TUI is shown. Ink renders whole frames, and this class paints the
 * lines that changed. Ink 6.8's incremental renderer is off by one row, and its standard one erases
 * the user's scrollback when the terminal shrinks.
 */
export class Screen {
  private isActive = false;
  private ink: Instance | undefined;
  private size: Size | undefined;
  private store: Store | undefined;
  private generation = 0;
  private painted: string[] | undefined;

  private readonly surface = new Writable({
    decodeStrings: false,
    write: (frame: string, _, done) => {
      this.paint(frame);
      done();
    },
  });

  constructor(
    private readonly onCrash: (error: unknown) => void,
    private readonly hasMouse: boolean,
  ) {}

  enter(): void {
    this.isActive = true;
    this.painted = undefined;
    process.stdin.setRawMode(true).resume();
    process.stdout.write(this.hasMouse ? ENTER + MOUSE_ON : ENTER);
  }

  draw(state: State): void {
    if (!this.isActive) return;
    // Avoid `rerender`: it replaces a context that every Text and Box reads, so they would all render again.
    if (this.ink && state.size === this.size) return this.store?.show(state);

    this.painted = undefined;
    this.size = state.size;
    Object.assign(this.surface, state.size);
    this.store = createStore(state);
    // A new key forces a remount, because a resized terminal needs repainting even if the frame is the same.
    const app = <App key={this.generation++} store={this.store} colours={!process.env.NO_COLOR} />;
    if (this.ink) return this.ink.rerender(app);
    const stdout = this.surface as unknown as NodeJS.WriteStream;
    // `debug` makes Ink write each frame in full.
    this.ink = render(app, { stdout, debug: true, exitOnCtrlC: false, patchConsole: false });
    this.ink.waitUntilExit().catch(this.onCrash);
  }

  /** Safe to call twice, and while the process is exiting. */
  leave(): void {
    if (!this.isActive) return;
    this.isActive = false;
    this.ink?.unmount();
    this.ink = undefined;
    try {
      writeSync(process.stdout.fd, this.hasMouse ? MOUSE_OFF + LEAVE : LEAVE);
      process.stdin.setRawMode(false).pause();
    } catch {
      // After a hang-up there is no terminal left to restore.
    }
  }

  private paint(frame: string): void {
    if (!this.isActive || frame === '') return;
    const lines = frame.split('\n');
    const changes = lines.map((line, row) =>
      line === this.painted?.[row] ? '' : `\x1b[${row + 1};1H\x1b[2K${line}`,
    );
    const output = (this.painted ? '' : CLEAR) + changes.join('');
    this.painted = lines;
    if (output) process.stdout.write(synchronized(output));
  }
}

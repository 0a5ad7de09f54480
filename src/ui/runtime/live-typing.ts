// Delivers the keys of live typing in order, and keeps the preview in step with their echo.
import { limits } from '../../core/limits.js';
import type { Authority } from '../../core/operations/authority.js';
import type { Result } from '../../core/operations/table.js';
import { pause } from '../../core/system/waiting.js';
import { isTypingInto, stopTyping, withLiveScreen } from '../modes/type.js';
import { explainError } from '../state/hints.js';
import { targetOf } from '../state/listings.js';
import { type State, step, type TerminalSubject } from '../state/model.js';
import { firstBatch, type Stroke } from '../state/terminal-keys.js';
import type { Loop } from './feed.js';

/** The screen is read again soon after a key, and then less and less often. */
const POLL_MS = { first: 8, max: 250 };

/** One stay in the mode. */
class LiveTyping {
  private queued: Stroke[] = [];
  private isSending = false;
  private hasSent = false;
  private hasFailed = false;
  /** Counts the writes, so that a read that began before the latest one is discarded. */
  private writes = 0;

  constructor(
    private readonly loop: Loop,
    private readonly authority: Authority,
    private readonly subject: TerminalSubject,
  ) {}

  /** One write at a time. Keys that arrive meanwhile go together in the next, even if the mode has closed. */
  async send(stroke: Stroke): Promise<void> {
    if (this.hasFailed) return;
    this.queued.push(stroke);
    if (this.isSending) return;
    this.isSending = true;
    try {
      while (this.queued.length > 0) await this.sendBatch();
    } catch (error) {
      return this.fail(error, 'Your last keys may not have arrived.');
    } finally {
      this.isSending = false;
    }
    await this.watch();
  }

  /** Polls the screen until the next write, or until the mode closes. */
  async watch(): Promise<void> {
    const { writes, subject } = this;
    const pane = { paneId: subject.terminal.paneId ?? '', instance: subject.workspace.instance ?? '' };
    const isCurrent = () => writes === this.writes && isTypingInto(this.loop.state(), subject);
    for (let ms = POLL_MS.first; ; ms = Math.min(2 * ms, POLL_MS.max)) {
      await pause(ms);
      if (!isCurrent()) return;
      try {
        const screen = await this.authority.call('screen', pane);
        if (isCurrent()) this.show(screen);
      } catch (error) {
        if (isCurrent()) this.fail(error);
      }
    }
  }

  private async sendBatch(): Promise<void> {
    const { rest, ...batch } = firstBatch(this.queued, limits.keysPerSend);
    this.queued = rest;
    this.writes++;
    const input = { ...targetOf(this.subject), ...batch, continues: this.hasSent };
    const { screen } = await this.authority.call('keystrokes', input);
    this.hasSent = true;
    if (screen) this.show(screen);
  }

  private show(screen: Result<'screen'>): void {
    this.update((state) => withLiveScreen(state, this.subject, screen));
  }

  /** Later keys are dropped: with some missing before them, they could mean something else. */
  private fail(error: unknown, note = ''): void {
    this.hasFailed = true;
    this.update((state) =>
      stopTyping(state, this.subject, `${note} ${explainError(state, error, 'keystrokes')}`.trim()),
    );
  }

  private update(change: (state: State) => State): void {
    this.loop.dispatch({ kind: 'update', update: (state) => step(change(state)) });
  }
}

const stays = new WeakMap<TerminalSubject, LiveTyping>();

export function liveTyping(loop: Loop, authority: Authority, subject: TerminalSubject): LiveTyping {
  const stay = stays.get(subject) ?? new LiveTyping(loop, authority, subject);
  stays.set(subject, stay);
  return stay;
}

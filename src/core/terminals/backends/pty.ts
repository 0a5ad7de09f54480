import type { Terminal as Emulator } from '@xterm/headless';
import { LeasemuxError } from '../../errors.js';
import type { Input } from '../../leases/guarded.js';
import { type LeaseState, neverLeased, type LeaseGrant } from '../../leases/lease-state.js';
import type { TerminalRecord } from '../../store/terminal-records.js';
import { cwdOf, foregroundOf, processes } from '../../system/processes.js';
import type { Pty } from '../../system/pty.js';
import type { CaptureOptions, ScreenView } from '../../tmux/capture.js';
import type { Folders } from '../folders.js';
import { terminalGone, type TerminalHandle } from '../handle.js';
import { keyBytes } from '../input/keys.js';
import { Recording } from '../run/recording.js';
import { viewOf } from './emulator.js';

const CHUNK_BYTES = 4096;
/** The program is paused while more than this much output is waiting to be rendered. */
const BACKLOG_BYTES = 256 * 1024;

/**
 * A program on a pseudo-terminal owned by this process, with the state that tmux would otherwise keep for it.
 */
export class HeadlessProcess {
  lease: LeaseState = neverLeased;
  lastInput = '';
  exitCode: number | null = null;
  isClosed = false;
  recording: Recording | undefined;
  private backlog = 0;

  constructor(
    readonly pty: Pty,
    readonly emulator: Emulator,
    readonly onClose: () => Promise<void>,
  ) {
    // Forward the emulator's replies to queries such as the cursor position.
    emulator.onData((reply) => pty.write(Buffer.from(reply)));
  }

  receive(bytes: Buffer): void {
    if (this.isClosed) return;
    if (this.recording?.feed(bytes)) this.recording = undefined;
    if ((this.backlog += bytes.length) > BACKLOG_BYTES) this.pty.pause();
    this.emulator.write(bytes, () => {
      if ((this.backlog -= bytes.length) === 0) this.pty.resume();
    });
  }

  stopRecording(): void {
    this.recording?.stop();
    this.recording = undefined;
  }

  close(): Promise<void> {
    this.isClosed = true;
    if (this.exitCode === null) this.pty.hangUp();
    this.pty.resume();
    return this.onClose();
  }
}

/** One call's handle on a headless terminal. */
export class PtyTerminal implements TerminalHandle {
  readonly paneId = null;
  readonly active = false;
  readonly muted = false;
  readonly activity = { typing: false, browsing: false, viewing: false };
  lease: LeaseState;

  constructor(
    private readonly process: HeadlessProcess,
    readonly address: string,
    readonly name: string,
    readonly record: TerminalRecord,
    readonly folders: Folders,
  ) {
    this.lease = process.lease;
  }

  get id(): string {
    return this.record.id;
  }
  get pid(): number {
    return this.process.pty.pid;
  }
  get tty(): string {
    return this.process.pty.tty;
  }
  get exited(): boolean {
    return this.process.exitCode !== null;
  }
  get exitCode(): number | null {
    return this.process.exitCode;
  }
  get lastInput(): string {
    return this.process.lastInput;
  }
  get command(): string {
    return processes.inspect(foregroundOf(this.pid)?.pid ?? this.pid)?.name ?? '';
  }
  get cwd(): string {
    return cwdOf(foregroundOf(this.pid)?.pid ?? this.pid) ?? '';
  }

  private get isUnchanged(): boolean {
    return !this.process.isClosed && this.process.lease.fence === this.lease.fence;
  }

  refresh(): Promise<void> {
    this.lease = this.process.lease;
    return this.process.isClosed ? Promise.reject(terminalGone(this.address)) : Promise.resolve();
  }

  restamp(fence: number, grant: LeaseGrant | null): Promise<boolean> {
    if (this.process.isClosed || this.process.lease !== this.lease) return Promise.resolve(false);
    this.lease = this.process.lease = { ...neverLeased, fence, grant };
    return Promise.resolve(true);
  }

  async write({ text = '', keys = [], mark, record }: Input, deadline: number | null): Promise<boolean> {
    const { process } = this;
    // Flush pending output first, since it may change the terminal's modes.
    await this.view();
    const { modes } = process.emulator;
    if (!this.isUnchanged || this.exited) return false;
    const { grant } = process.lease;
    if (deadline && grant) this.lease = process.lease = { ...this.lease, grant: { ...grant, deadline } };
    if (mark) process.lastInput = mark;
    if (record) process.recording = new Recording(record.directory, record.nonce, record.secrets);

    const pasted = text && modes.bracketedPasteMode ? `\x1b[200~${text}\x1b[201~` : text;
    const bytes = Buffer.from(
      pasted + keys.map((key) => keyBytes(key, modes.applicationCursorKeysMode)).join(''),
    );
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      if (start > 0) await new Promise(setImmediate);
      if (!this.isUnchanged || this.exited) throw writeInterrupted(this.address, start);
      process.pty.write(bytes.subarray(start, start + CHUNK_BYTES));
    }
    return true;
  }

  view(scrollback = 0): Promise<ScreenView> {
    return viewOf(this.process.emulator, scrollback);
  }

  async capture({ scrollback = 0, wrapped }: CaptureOptions = {}): Promise<string> {
    const { rows, joined } = await this.view(scrollback);
    return wrapped ? rows.join('\n') : joined;
  }

  freeRecorder(): Promise<boolean> {
    this.process.stopRecording();
    return Promise.resolve(true);
  }

  async remove(): Promise<boolean> {
    if (!this.isUnchanged) return false;
    await this.process.close();
    return true;
  }
}

function writeInterrupted(address: string, typed: number): LeasemuxError {
  return new LeasemuxError(
    'lease_lost',
    `${address} changed holder or exited after ${typed} bytes were typed.`,
    'Read the terminal before you continue.',
    { typed },
  );
}

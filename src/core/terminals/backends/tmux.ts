import { basename } from 'node:path';
import type { Context } from '../../context.js';
import { recordLeaseChange } from '../../events/record.js';
import type { UserActivity } from '../../leases/admission.js';
import type { Input } from '../../leases/guarded.js';
import {
  type LeaseState,
  locksKeyboard,
  parseStamp,
  type LeaseGrant,
  toStamp,
} from '../../leases/lease-state.js';
import { appendEvent } from '../../store/journal.js';
import {
  addTerminalRecord,
  updateTerminalRecord,
  type TerminalRecord,
} from '../../store/terminal-records.js';
import { processes } from '../../system/processes.js';
import { pollFor } from '../../system/waiting.js';
import { batching } from '../../tmux/batching.js';
import { type CaptureOptions, capturePane, type ScreenView, viewPane } from '../../tmux/capture.js';
import type { Tmux } from '../../tmux/gateway.js';
import {
  clearUnjournaled,
  killPane,
  restampPane,
  type PaneRef,
  writeToPane,
} from '../../tmux/guarded-commands.js';
import { parseUnjournaled } from '../../tmux/lease-scripts.js';
import { addPendingEvent } from '../../tmux/pending-event.js';
import { type Client, type Pane, takeSnapshot } from '../../tmux/snapshot.js';
import { ensureTakeoverKey } from '../../tmux/takeover-key.js';
import { PERSON } from '../../types.js';
import { type Folders, foldersOf } from '../folders.js';
import { terminalGone, type TerminalHandle } from '../handle.js';
import { recorderArgv } from '../run/recorder-command.js';
import { stopRecorder } from '../run/runs.js';

// tmux reports client activity in whole seconds, so the effective window is three to four seconds.
const TYPING_SECONDS = 3;
/** The writes of one operation come in quick succession, and share one check of the takeover key. */
const KEY_CHECK_MS = 250;
const RECORDER_EXIT_TIMEOUT_MS = 1000;

interface PaneSnapshot extends PaneRef {
  clients: readonly Client[];
}

/** A terminal that is a tmux pane. */
export class TmuxTerminal implements TerminalHandle {
  private keyCheckedAt = 0;
  private batched: Tmux | undefined;

  constructor(
    private readonly context: Context,
    readonly address: string,
    public snapshot: PaneSnapshot,
    public record: TerminalRecord | undefined,
  ) {}

  /** For the requests that an operation makes at the same time. */
  private get sharedTmux(): Tmux {
    return (this.batched ??= batching(this.context.tmux));
  }

  get pane(): Pane {
    return this.snapshot.pane;
  }
  get id(): string {
    return `${this.snapshot.instance}${this.pane.id}`;
  }
  get name(): string {
    return this.pane.name || this.pane.windowName;
  }
  get paneId(): string {
    return this.pane.id;
  }
  get active(): boolean {
    return this.pane.active && this.pane.inActiveWindow;
  }
  get pid(): number {
    return this.pane.pid;
  }
  get launchedPid(): number | null {
    return this.pane.launchedPid;
  }
  get tty(): string {
    return this.pane.tty;
  }
  get command(): string {
    // For a dead pane, tmux reports only the `env` wrapper that started it.
    const started = this.exited && /^[^\s']+/.exec(this.record?.command ?? '')?.[0];
    return started ? basename(started) : this.pane.command;
  }
  get cwd(): string {
    return this.pane.cwd;
  }
  get exited(): boolean {
    return this.pane.dead;
  }
  get folders(): Folders {
    return foldersOf(this.context, /^[0-9a-f]+$/.test(this.pane.record) ? this.pane.record : this.id);
  }
  get lastInput(): string {
    return this.pane.lastInput;
  }
  get muted(): boolean {
    return this.pane.inputOff && !this.pane.locked;
  }

  get exitCode(): number | null {
    const { dead, deadStatus, deadSignal, pid } = this.pane;
    if (!dead || deadStatus !== null) return deadStatus;
    if (deadSignal !== null) return 128 + deadSignal;
    // tmux can miss the SIGCHLD of a short-lived program, but the zombie process still has the status.
    const status = processes.inspect(pid)?.waitStatus ?? null;
    if (status === null) return null;
    return status & 0x7f ? 128 + (status & 0x7f) : status >> 8;
  }

  get lease(): LeaseState {
    const lease = parseStamp(this.pane, this.pane.pid);
    const isLockedWithoutLease = this.pane.locked && !lease.grant;
    return this.lacksRecord || isLockedWithoutLease ? { ...lease, unreconciled: true } : lease;
  }

  get activity(): UserActivity {
    const { id, windowId, inMode } = this.pane;
    const focusedClients = this.snapshot.clients.filter(
      ({ flags }) => flags.includes('focused') && !flags.includes('read-only'),
    );
    const since = Math.floor(Date.now() / 1000) - TYPING_SECONDS;
    return {
      typing: focusedClients.some((client) => client.paneId === id && client.activeAtSeconds >= since),
      browsing: inMode && this.snapshot.clients.some((client) => client.windowId === windowId),
      viewing: focusedClients.some((client) => client.paneId === id),
    };
  }

  private get lacksRecord(): boolean {
    return this.pane.record !== '' && this.record === undefined && !this.context.store.outage;
  }

  async refresh(): Promise<void> {
    const { instance, panes, clients } = await takeSnapshot(this.context.tmux, { paneId: this.pane.id });
    const pane = panes.find(({ sessionId }) => sessionId === this.pane.sessionId) ?? panes[0];
    if (!pane || instance !== this.snapshot.instance) throw terminalGone(this.address);
    this.snapshot = { instance, pane, clients };
    await this.journalPendingEvents();
  }

  /** Journals the key takeovers and expiries that tmux has queued in a pane option. */
  async journalPendingEvents(): Promise<void> {
    if (!this.pane.unjournaled || this.context.store.outage) return;
    for (const event of parseUnjournaled(this.pane.unjournaled)) {
      const origin = `${this.id}/${event.fence}/${event.action}`;
      appendEvent(this.context.store, {
        ...event,
        terminal: this.address,
        outcome: 'ok',
        detail: 'in tmux',
        origin,
      });
      recordLeaseChange(this.context, this, { ...event, origin });
      if (event.actor !== PERSON) continue;
      this.markTaken();
      this.adopt();
    }
    await clearUnjournaled(this.context.tmux, this.snapshot);
  }

  journalLater(actor: string, action: string): Promise<void> {
    return addPendingEvent(this.context.tmux, this.snapshot, {
      time: Date.now(),
      actor,
      action,
      fence: this.lease.fence,
    });
  }

  async restamp(fence: number, grant: LeaseGrant | null): Promise<boolean> {
    const stamp = toStamp(fence, grant);
    const forcesInputOn = this.lease.unreconciled || (grant?.holder === PERSON && grant.state === 'live');
    if (grant && grant.state !== 'reserved') await this.bindTakeoverKey();
    if (
      !(await restampPane(this.context.tmux, this.snapshot, {
        stamp,
        locks: locksKeyboard(grant),
        forcesInputOn,
      }))
    ) {
      return false;
    }
    const inputOff = this.muted && !forcesInputOn;
    this.updateCachedPane({ ...stamp, panePid: String(this.pid), locked: false, inputOff });
    if (grant?.holder === PERSON) this.markTaken();
    return true;
  }

  /** Creates the missing record for a pane that is marked as ours. */
  adopt(): void {
    if (!this.lacksRecord) return;
    this.record = { id: this.pane.record, createdAt: 0, owner: PERSON };
    addTerminalRecord(this.context.store, this.record);
  }

  async write({ text = '', keys = [], mark, record }: Input, deadline: number | null): Promise<boolean> {
    const relock = locksKeyboard(this.lease.grant);
    const recorder = record && recorderArgv(record, this.pid);
    const strokes = { text, keys, recorder, relock, deadline, lastInput: mark };
    // Either order is safe, because tmux locks a pane only while the key is ours.
    const [written] = await Promise.all([
      writeToPane(this.sharedTmux, this.snapshot, strokes),
      relock && this.recheckTakeoverKey(),
    ]);
    if (written)
      this.updateCachedPane({
        ...(deadline && { deadline: String(deadline) }),
        ...(mark && { lastInput: mark }),
      });
    return written;
  }

  async capture(options: CaptureOptions = {}): Promise<string> {
    const text = await capturePane(this.context.tmux, this.snapshot, options);
    if (text === null) throw terminalGone(this.address);
    return text;
  }

  async view(scrollback = 0): Promise<ScreenView> {
    const view = await viewPane(this.sharedTmux, this.snapshot, scrollback);
    if (!view) throw terminalGone(this.address);
    return view;
  }

  async freeRecorder(): Promise<boolean> {
    if (this.pane.piped) await this.refresh();
    if (!this.pane.piped) return true;
    const isUnpiped = () => this.refresh().then(() => !this.pane.piped);
    // tmux needs a moment to notice that the recorder has exited.
    return stopRecorder(this) && (await pollFor(isUnpiped, { timeoutMs: RECORDER_EXIT_TIMEOUT_MS })) === true;
  }

  remove(): Promise<boolean> {
    return killPane(this.context.tmux, this.snapshot);
  }

  private updateCachedPane(changes: Partial<Pane>): void {
    this.snapshot = { ...this.snapshot, pane: { ...this.pane, ...changes } };
  }

  private markTaken(): void {
    if (this.record?.agent) updateTerminalRecord(this.context.store, this.record.id, { taken: true });
  }

  /** The user may have bound the key to something else since the lease began. */
  private async recheckTakeoverKey(): Promise<void> {
    if (Math.abs(Date.now() - this.keyCheckedAt) < KEY_CHECK_MS) return;
    this.keyCheckedAt = Date.now();
    // A failure must not hide the outcome of the write. The next call checks again.
    await this.bindTakeoverKey().catch(() => undefined);
  }

  bindTakeoverKey(): Promise<void> {
    const key = this.context.preferences().takeover_key;
    return ensureTakeoverKey(this.sharedTmux, key === 'none' ? null : key);
  }
}

import type { NamedProject } from '../../core/config/layout/named-projects.js';
import { viewKeys } from '../../core/config/key-table.js';
import { defaultKeymap, type Keymap } from '../../core/config/keymap.js';
import type { UndeliveredPrompt } from '../../core/format/inbox.js';
import type { Input, OperationName } from '../../core/operations/table.js';
import type { Approval, JournalEvent, Terminal, TrustRequest, Workspace } from '../../core/types.js';
import type { Editor } from './editor.js';
import type { Key, Mouse, Press } from './key.js';
import { afterDroppedKeys, notTyping, type Typing } from './typing.js';

export type View = keyof typeof viewKeys;
export const viewNames = Object.keys(viewKeys) as View[];

export const forEachView = <T>(make: (view: View) => T) =>
  Object.fromEntries(viewNames.map((view) => [view, make(view)])) as Record<View, T>;

/** `host` is undefined for the local machine. */
export type OnHost<T> = T & { host?: string };

export interface HostError {
  /** One word for the host's row, such as `slow`. */
  label: string;
  text: string;
}

/** A workspace, or one of its terminals, as it was when a key was pressed. */
export interface Subject {
  workspace: OnHost<Workspace>;
  terminal?: Terminal;
}

export type TerminalSubject = Required<Subject>;

export type Mode =
  | { kind: 'browse' }
  | { kind: 'help'; scroll: number }
  | { kind: 'filter'; editor: Editor }
  | { kind: 'open'; editor: Editor; choice: number }
  | { kind: 'send'; editor: Editor; subjects: TerminalSubject[]; recalled: number; draft: string }
  | { kind: 'launch'; editor: Editor; workspace: OnHost<Workspace> }
  | { kind: 'worktree'; editor: Editor; workspace: OnHost<Workspace> }
  | { kind: 'handoff'; editor: Editor; subject: TerminalSubject }
  | { kind: 'kill'; subject: Subject }
  | { kind: 'approve'; approval: OnHost<Approval>; scroll: number }
  | { kind: 'undelivered'; prompt: OnHost<UndeliveredPrompt>; scroll: number }
  /** Keys are forwarded to the terminal, to answer its dialog. */
  | {
      kind: 'answer';
      subject: TerminalSubject;
      /** The screen that the user sees. Until `isFresh`, it is a copy of the preview. */
      screen: string | null;
      isFresh: boolean;
      /** The terminal is being read, and keys are queued meanwhile. */
      isWaiting: boolean;
      queued: Key[];
      /** How many lines it is scrolled up. */
      back: number;
    }
  | { kind: 'trust'; question: TrustRequest; request: Request; scroll: number }
  /** A call is about to move the cursor. Keys are queued, because they are meant for the new row. */
  | { kind: 'busy'; label: string; request: Request; queued: Press[] };

export type ModeOf<Kind extends Mode['kind']> = Extract<Mode, { kind: Kind }>;

export interface Notice {
  tone: 'info' | 'error';
  text: string;
}

export interface Size {
  columns: number;
  rows: number;
}

export interface Cursor {
  /** The selected row's key, so that the selection follows the row when the list changes. */
  key: string | null;
  /** The row's last position, used if the row disappears. */
  index: number;
  /** The first visible row at the last click, so that the list does not scroll under the mouse. */
  top?: number;
}

export interface State {
  size: Size;
  cwd: string;
  home: string;
  now: number;
  /** Monotonic time of the latest message, in milliseconds. Used to time key presses. */
  clock: number;
  keymap: Keymap;
  /** Popup mode: the TUI is only a switcher, and exits after a switch. */
  popup: boolean;

  /** Null until the first listing arrives. */
  workspaces: OnHost<Workspace>[] | null;
  /** Each remote host's error, or null if it is responding. */
  hosts: ReadonlyMap<string, HostError | null>;
  events: JournalEvent[];
  approvals: OnHost<Approval>[];
  undelivered: OnHost<UndeliveredPrompt>[];
  preview: { key: string; text: string } | null;
  /** Set while the preview is scrolled back. `text` is a frozen capture, null until it arrives. */
  history: { key: string; text: string | null; back: number } | null;
  directories: string[];
  projects: NamedProject[];
  /** The number of uncommitted changes, by workspace row key. */
  changes: ReadonlyMap<string, number | null>;
  /** Why the listing is stale. */
  outage: string | null;

  view: View;
  mode: Mode;
  watching: boolean;
  enlarged: boolean;
  cursors: Record<View, Cursor>;
  folded: ReadonlySet<string>;
  marked: ReadonlySet<string>;
  filter: string;
  notice: Notice | null;
  sentHistory: string[];
  typing: Typing;
  /** The text box that was just submitted, kept until the next key so that it can reopen if a request fails. */
  submitted: { mode: ModeOf<'send' | 'worktree'>; requests: Request[] } | null;
}

export type Request = {
  [Name in OperationName]: { name: Name; input: Input<Name>; host?: string };
}[OperationName];

/** What the reducer asks the runtime to do. */
export type Effect =
  | { kind: 'call'; request: Request; subject: string; first?: Request }
  | { kind: 'attach'; input: Input<'attach'>; host?: string }
  | { kind: 'hold'; key: Press; ms: number }
  | { kind: 'read-dialog'; subject: TerminalSubject }
  | { kind: 'answer'; subject: TerminalSubject; screen: string; key: Key; keys: string }
  | { kind: 'read-history'; subject: TerminalSubject }
  | { kind: 'copy'; text: string; from: string }
  | { kind: 'list-directories' }
  | { kind: 'complete-path'; text: string }
  | { kind: 'quit' };

/** The events that the reducer handles. */
export type Message =
  | { kind: 'key'; key: Key }
  | { kind: 'hold-ended'; key: Press }
  /** `screen` is null if the terminal shows no dialog. */
  | { kind: 'dialog-read'; subject: TerminalSubject; screen: string | null; sent?: Key; error?: string }
  | { kind: 'mouse'; mouse: Mouse }
  | { kind: 'noticed'; notice: Notice }
  | { kind: 'history-read'; key: string; text: string }
  | { kind: 'resized'; size: Size }
  | {
      kind: 'listed';
      host?: string;
      workspaces: Workspace[];
      events?: JournalEvent[];
      approvals?: Approval[];
      undelivered?: UndeliveredPrompt[];
      now: number;
    }
  | ({ kind: 'outage'; host?: string } & HostError)
  | { kind: 'previewed'; key: string; text: string }
  | { kind: 'directories'; directories: string[]; projects: NamedProject[] }
  | { kind: 'counted'; key: string; changes: number | null }
  | { kind: 'completed'; text: string; candidates: string[] }
  | {
      kind: 'finished';
      request: Request;
      notice: Notice | null;
      focus?: string;
      opened?: Workspace;
      untrusted?: TrustRequest;
    };

export interface Step {
  state: State;
  effects: Effect[];
}

export const step = (state: State, ...effects: Effect[]): Step => ({ state, effects });

export function andThen(first: Step, next: (state: State) => Step): Step {
  const { state, effects } = next(first.state);
  return step(state, ...first.effects, ...effects);
}

export const withNotice = (state: State, text: string, tone: Notice['tone'] = 'info'): State => ({
  ...state,
  notice: { tone, text },
});

export const browsing = (state: State): State => ({ ...state, mode: { kind: 'browse' } });

/** Discards keys that were typed ahead during a call that failed or was interrupted, and says so. */
export function dropKeys(state: State, keys: readonly Press[]): State {
  if (keys.length === 0) return state;
  const text = `${state.notice?.text ?? ''} The keys you pressed while waiting were ignored.`.trim();
  return withNotice(
    { ...state, typing: afterDroppedKeys(state.typing, state.clock) },
    text,
    state.notice?.tone,
  );
}

export type CallEffect = Extract<Effect, { kind: 'call' }>;

/** Starts the call, and queues later keys until it has finished. */
export function callAndWait(state: State, label: string, call: Omit<CallEffect, 'kind'>): Step {
  // Keys wait for a remote call only if it will move the cursor.
  const mayWait =
    call.request.host === undefined || ['open', 'launch', 'worktree.add'].includes(call.request.name);
  if (!mayWait) return step(browsing(state), { kind: 'call', ...call });
  return step(
    { ...state, mode: { kind: 'busy', label, request: call.request, queued: [] } },
    { kind: 'call', ...call },
  );
}

export function initialState(
  environment: Pick<State, 'size' | 'cwd' | 'home' | 'now'>,
  hostNames: readonly string[] = [],
): State {
  return {
    ...environment,
    clock: 0,
    keymap: defaultKeymap,
    popup: false,
    workspaces: null,
    hosts: new Map(hostNames.map((name) => [name, { label: 'connecting', text: `Connecting to ${name}.` }])),
    events: [],
    approvals: [],
    undelivered: [],
    preview: null,
    history: null,
    directories: [],
    projects: [],
    changes: new Map(),
    outage: null,
    view: 'terminals',
    mode: { kind: 'browse' },
    watching: false,
    enlarged: false,
    cursors: forEachView(() => ({ key: null, index: 0 })),
    folded: new Set(),
    marked: new Set(),
    filter: '',
    notice: null,
    sentHistory: [],
    typing: notTyping,
    submitted: null,
  };
}

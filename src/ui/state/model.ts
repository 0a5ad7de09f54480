import { viewKeys } from '../../core/config/key-table.js';
import { defaultKeymap, type Keymap } from '../../core/config/keymap.js';
import type { Input, OperationName } from '../../core/operations/table.js';
import type { Approval, JournalEvent, Terminal, TrustRequest, Workspace } from '../../core/types.js';
import type { Editor } from './editor.js';
import type { HostError, OnHost } from './hosts.js';
import type { Key, Mouse, Press } from './key.js';
import { afterDroppedKeys, notTyping, type Typing } from './typing.js';

export type View = keyof typeof viewKeys;
export const viewNames = Object.keys(viewKeys) as View[];

export const forEachView = <T>(make: (view: View) => T) =>
  Object.fromEntries(viewNames.map((view) => [view, make(view)])) as Record<View, T>;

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
  /** Keys go to the terminal, to answer its dialog. */
  | {
      kind: 'answer';
      subject: TerminalSubject;
      /** What you see of it. Until `isFresh`, that is the preview. */
      screen: string | null;
      isFresh: boolean;
      /** The terminal is being read, and keys are queued meanwhile. */
      isWaiting: boolean;
      queued: Key[];
      /** How many lines it is scrolled up. */
      back: number;
    }
  | { kind: 'trust'; question: TrustRequest; request: Request; scroll: number }
  /** The cursor is about to move, so keys wait: they were meant for the row that it moves to. */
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
  /** The row stays selected wherever it moves. */
  key: string | null;
  /** Where it was, for when the row has gone. */
  index: number;
  /** The first row on screen when it was clicked, so that the list stays still under the mouse. */
  top?: number;
}

export interface State {
  size: Size;
  cwd: string;
  home: string;
  now: number;
  /** Monotonic milliseconds at the latest message, for the timing of keys. */
  clock: number;
  keymap: Keymap;
  /** Only a switcher, which ends after a switch. */
  popup: boolean;

  /** Null until the first answer. */
  workspaces: OnHost<Workspace>[] | null;
  /** Null for a host that answers. */
  hosts: ReadonlyMap<string, HostError | null>;
  events: JournalEvent[];
  approvals: OnHost<Approval>[];
  preview: { key: string; text: string } | null;
  /** While the preview is scrolled: a capture that stays still, null until it arrives. */
  history: { key: string; text: string | null; back: number } | null;
  directories: string[];
  /** Uncommitted changes, by the workspace's row. */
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
  /** The text box that was just submitted, kept until the next key in case its requests are refused. */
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

/** What happens to the TUI. */
export type Message =
  | { kind: 'key'; key: Key }
  | { kind: 'hold-ended'; key: Press }
  /** `screen` is null if it shows no dialog. */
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
      now: number;
    }
  | ({ kind: 'outage'; host?: string } & HostError)
  | { kind: 'previewed'; key: string; text: string }
  | { kind: 'directories'; directories: string[] }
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

export const tell = (state: State, text: string, tone: Notice['tone'] = 'info'): State => ({
  ...state,
  notice: { tone, text },
});

export const browsing = (state: State): State => ({ ...state, mode: { kind: 'browse' } });

/** For keys that were typed ahead of a call that did not end as they expected. */
export function dropKeys(state: State, keys: readonly Press[]): State {
  if (keys.length === 0) return state;
  const text = `${state.notice?.text ?? ''} The keys that you pressed meanwhile were ignored.`.trim();
  return tell({ ...state, typing: afterDroppedKeys(state.typing, state.clock) }, text, state.notice?.tone);
}

export type CallEffect = Extract<Effect, { kind: 'call' }>;

/** Makes the call, and holds later keys back until that very call has ended. */
export function callAndWait(state: State, label: string, call: Omit<CallEffect, 'kind'>): Step {
  // Only where the cursor will move does a key wait for another machine.
  const mayWait =
    call.request.host === undefined || ['open', 'launch', 'worktree.add'].includes(call.request.name);
  if (!mayWait) return step(browsing(state), { kind: 'call', ...call });
  return step(
    { ...state, mode: { kind: 'busy', label, request: call.request, queued: [] } },
    { kind: 'call', ...call },
  );
}

export function initialState(
  surroundings: Pick<State, 'size' | 'cwd' | 'home' | 'now'>,
  hostNames: readonly string[] = [],
): State {
  return {
    ...surroundings,
    clock: 0,
    keymap: defaultKeymap,
    popup: false,
    workspaces: null,
    hosts: new Map(hostNames.map((name) => [name, { word: 'connecting', text: `Connecting to ${name}.` }])),
    events: [],
    approvals: [],
    preview: null,
    history: null,
    directories: [],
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

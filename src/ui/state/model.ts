import type { NamedProject } from '../../core/config/layout/named-projects.js';
import { viewKeys } from '../../core/config/key-table.js';
import { defaultKeymap, type Keymap } from '../../core/config/keymap.js';
import type { UndeliveredPrompt } from '../../core/format/inbox.js';
import type { Input, OperationName, Result } from '../../core/operations/table.js';
import type { Approval, JournalEvent, Terminal, TrustRequest, Workspace } from '../../core/types.js';
import { type Display, initialDisplay, type LoadedMessage } from './display.js';
import type { Key, Mouse, Press } from './key.js';
import type { Stroke } from './terminal-keys.js';
import { notTyping, type Typing } from './typing.js';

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

/** The state of each mode. A mode declares its own entry, in its file in ../modes. */
export interface Modes {
  /** A call is about to move the cursor. Keys are queued, because they are meant for the new row. */
  busy: { label: string; request: Request; queued: Press[]; next?: Update };
}

export type ModeOf<Kind extends keyof Modes> = { [One in Kind]: { kind: One } & Modes[One] }[Kind];

export type Mode = { kind: 'browse' } | ModeOf<keyof Modes>;

export interface Notice {
  tone: 'info' | 'error';
  text: string;
}

export interface Size {
  columns: number;
  rows: number;
}

interface Cursor {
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

  /** For the popup: the local tmux sessions by their last use, as they were when it opened. */
  recent: Result<'recent'>;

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
  /** Why the listing is stale. */
  outage: string | null;

  display: Display;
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
  /** The search that was open last, so that you can go back to its matches. */
  lastSearch: Mode | null;
  typing: Typing;
  /** The text box that was just submitted, kept until the next key so that it can reopen if a request fails. */
  submitted: { mode: Mode; requests: Request[] } | null;
  /** An agent that the cursor goes to when it starts, if the cursor is still on one of the rows in `from`. */
  awaited: { address: string; from: string[] } | null;
  /** The long calls on worktrees that are under way, and how many have ended. */
  jobs: { running: readonly { key: string; verb: string; name: string }[]; finished: number };
}

export type Request = {
  [Name in OperationName]: { name: Name; input: Input<Name>; host?: string };
}[OperationName];

/** A change to the state as it is when an effect ends. The mode may have closed by then. */
export type Update = (state: State) => Step;

/** An operation's result, or its error as the TUI words it. */
export type Outcome<Value> = { result: Value; error?: undefined } | { result?: undefined; error: string };

/** What the reducer asks the runtime to do. */
export type Effect =
  | {
      kind: 'call';
      request: Request;
      subject: string;
      first?: Request;
      progress?(text: string): Update;
      /** Runs after the `finished` message, which reports a failure. `result` is then undefined. */
      done?(result: object | undefined): Update;
    }
  | { kind: 'query'; request: Request; done(outcome: Outcome<unknown>): Update }
  | { kind: 'search'; input: Input<'search'>; hosts: (string | undefined)[] }
  /** Both open the user's editor. */
  | { kind: 'edit-text'; text: string; done(text: string): Update }
  | { kind: 'edit-file'; path: string; line?: number; done: Update }
  | { kind: 'attach'; input: Input<'attach'>; host?: string }
  | { kind: 'delay'; ms: number; update: Update }
  | { kind: 'keystroke'; subject: TerminalSubject; stroke: Stroke }
  | { kind: 'watch-typing'; subject: TerminalSubject }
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
  | LoadedMessage
  | { kind: 'update'; update: Update }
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
  | { kind: 'completed'; text: string; candidates: string[] }
  | {
      kind: 'finished';
      request: Request;
      notice: Notice | null;
      focus?: string;
      awaited?: State['awaited'];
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

export function initialState(
  environment: Pick<State, 'size' | 'cwd' | 'home' | 'now'>,
  hostNames: readonly string[] = [],
): State {
  return {
    ...environment,
    clock: 0,
    keymap: defaultKeymap,
    popup: false,
    recent: { sessions: [], current: null },
    workspaces: null,
    hosts: new Map(hostNames.map((name) => [name, { label: 'connecting', text: `Connecting to ${name}.` }])),
    events: [],
    approvals: [],
    undelivered: [],
    preview: null,
    history: null,
    directories: [],
    projects: [],
    outage: null,
    display: initialDisplay,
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
    lastSearch: null,
    typing: notTyping,
    submitted: null,
    awaited: null,
    jobs: { running: [], finished: 0 },
  };
}

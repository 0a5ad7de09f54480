// What a key does while a prompt, a question or the help is open.
import { views } from '../views/catalogue.js';
import { openDirectory } from './actions.js';
import { edit, editorWith, textOf } from './editor.js';
import type { Key } from './key.js';
import { actionOf } from './keys.js';
import { aimAt, type Row } from './listings.js';
import {
  browsing,
  callAndWait,
  type Effect,
  type Mode,
  type Request,
  type State,
  step,
  type Step,
} from './model.js';
import { choicesFor } from './picker.js';
import { moveCursor } from './rows.js';
import { unusedName } from './unused-name.js';

type ModeOf<Kind extends Mode['kind']> = Extract<Mode, { kind: Kind }>;
type Handler<Kind extends Mode['kind']> = (state: State, mode: ModeOf<Kind>, key: Key) => Step;

const HISTORY_SIZE = 100;
const MAX_QUEUED_KEYS = 4096;
const verticalSteps: Record<string, number | undefined> = { down: 1, 'ctrl+n': 1, up: -1, 'ctrl+p': -1 };
const clamp = (value: number, max: number) => Math.max(0, Math.min(value, max));

function typeInto(state: State, mode: Extract<Mode, { editor: unknown }>, key: Key): Step {
  return step({ ...state, mode: { ...mode, editor: edit(mode.editor, key) } });
}

/** The first terminal. A switcher prefers a workspace that is named outright, which keeps its active terminal. */
function bestMatch({ popup, filter }: State, rows: readonly Row[]): number {
  const typed = filter.trim().toLowerCase();
  const workspaceThat = (isNamed: (name: string) => boolean) =>
    rows.findIndex((row) => row.kind === 'workspace' && isNamed(row.workspace.name.toLowerCase()));
  const terminalThat = (isNamed: (name: string) => boolean) =>
    rows.findIndex(
      (row) =>
        row.kind === 'terminal' &&
        [row.terminal.name, row.terminal.address].some((name) => isNamed(name.toLowerCase())),
    );
  const named = popup
    ? [(name: string) => name === typed, (name: string) => name.startsWith(typed)].flatMap((isNamed) => [
        workspaceThat(isNamed),
        terminalThat(isNamed),
      ])
    : [];
  return [...named, terminalThat(() => true), workspaceThat(() => true)].find((index) => index >= 0) ?? 0;
}

const filter: Handler<'filter'> = (state, mode, key) => {
  if (key.name === 'enter') return step(browsing(state));
  const delta = verticalSteps[key.name];
  if (delta) return step(moveCursor(state, (index) => index + delta));
  const editor = edit(mode.editor, key);
  const filtered: State = { ...state, filter: textOf(editor), mode: { ...mode, editor } };
  if (filtered.filter === state.filter || filtered.filter === '' || views[state.view].follows)
    return step(filtered);
  return step(moveCursor(filtered, (_, rows) => bestMatch(filtered, rows)));
};

const open: Handler<'open'> = (state, mode, key) => {
  const query = textOf(mode.editor);
  const choices = choicesFor(state, query);
  const chosen = choices[clamp(mode.choice, choices.length - 1)];
  if (key.name === 'enter' && chosen) return openDirectory(state, chosen.dir, chosen.exact, chosen.host);
  if (key.name === 'tab') return step(state, { kind: 'complete-path', text: chosen?.label ?? query });
  const delta = verticalSteps[key.name];
  if (delta)
    return step({ ...state, mode: { ...mode, choice: clamp(mode.choice + delta, choices.length - 1) } });
  return typeInto(state, { ...mode, choice: 0 }, key);
};

const send: Handler<'send'> = (state, mode, key) => {
  const text = textOf(mode.editor);
  if (key.name === 'enter') {
    const sentHistory = text
      ? [text, ...state.sentHistory.filter((old) => old !== text)].slice(0, HISTORY_SIZE)
      : state.sentHistory;
    const effects = mode.subjects.map((subject): Effect => ({
      kind: 'call',
      request: { name: 'send', input: { ...aimAt(subject), text }, host: subject.workspace.host },
      subject: subject.terminal.address,
    }));
    return step({ ...browsing(state), sentHistory, marked: new Set() }, ...effects);
  }
  const delta = verticalSteps[key.name];
  if (!delta) return typeInto(state, mode, key);
  const recalled = clamp(mode.recalled - delta, state.sentHistory.length);
  const draft = mode.recalled === 0 ? text : mode.draft;
  return step({
    ...state,
    mode: { ...mode, recalled, draft, editor: editorWith(state.sentHistory[recalled - 1] ?? draft) },
  });
};

const launch: Handler<'launch'> = (state, mode, key) => {
  if (key.name !== 'enter') return typeInto(state, mode, key);
  const aim = aimAt(mode);
  const target = `${aim.target}:${textOf(mode.editor).trim() || unusedName(mode)}`;
  return callAndWait(state, `Starting ${target}`, {
    request: { name: 'launch', input: { ...aim, target }, host: mode.workspace.host },
    subject: target,
  });
};

const worktree: Handler<'worktree'> = (state, mode, key) => {
  if (key.name !== 'enter') return typeInto(state, mode, key);
  // A branch's name has no spaces, so a second word can only be an agent's.
  const [branch = '', agent] = textOf(mode.editor).trim().split(/\s+/);
  const input = { branch, agent, dir: mode.workspace.root ?? undefined };
  return callAndWait(state, `Making the worktree of ${branch}`, {
    request: { name: 'worktree.add', input, host: mode.workspace.host },
    subject: branch,
  });
};

const handoff: Handler<'handoff'> = (state, mode, key) => {
  if (key.name !== 'enter') return typeInto(state, mode, key);
  const input = { ...aimAt(mode.subject), to: textOf(mode.editor).trim() };
  return step(browsing(state), {
    kind: 'call',
    request: { name: 'lease.handoff', input, host: mode.subject.workspace.host },
    subject: mode.subject.terminal.address,
  });
};

const kill: Handler<'kill'> = (state, { subject }, key) => {
  if (key.name !== 'y' && key.name !== 'Y')
    return step({ ...browsing(state), notice: { tone: 'info', text: 'Nothing was killed.' } });
  const { workspace, terminal } = subject;
  const confirmed = (terminal ? [terminal] : workspace.terminals).flatMap(({ paneId }) => paneId ?? []);
  const name = terminal?.address ?? workspace.name;
  return callAndWait({ ...state, watching: false }, `Killing ${name}`, {
    request: { name: 'kill', input: { ...aimAt(subject), confirmed }, host: workspace.host },
    subject: name,
  });
};

// Esc leaves this mode, so the terminal's Escape needs another key.
const answerKeys = new Map(
  Object.entries({
    'ctrl+x': 'Escape',
    enter: 'Enter',
    tab: 'Tab',
    space: 'Space',
    backspace: 'BSpace',
    up: 'Up',
    down: 'Down',
    left: 'Left',
    right: 'Right',
  }),
);

const answer: Handler<'answer'> = (state, { subject }, { name, text }) => {
  const keys = answerKeys.get(name) ?? (name === text ? text : undefined);
  if (keys === undefined) return step(state);
  return step(state, {
    kind: 'call',
    request: { name: 'send', input: { ...aimAt(subject), keys }, host: subject.workspace.host },
    subject: subject.terminal.address,
  });
};

function scroll(state: State, mode: Extract<Mode, { scroll: number }>, name: string): Step | undefined {
  const delta = { j: 1, k: -1, ...verticalSteps }[name];
  return delta ? step({ ...state, mode: { ...mode, scroll: Math.max(0, mode.scroll + delta) } }) : undefined;
}

const trust: Handler<'trust'> = (state, mode, { name }) => {
  const { question, request } = mode;
  const scrolled = scroll(state, mode, name);
  if (scrolled) return scrolled;
  if (name !== 'y')
    return callAndWait(state, 'Opening', {
      request: { ...request, input: { ...request.input, plain: true } } as Request,
      subject: question.root,
    });
  const first: Request = {
    name: 'trust',
    input: { dir: question.root, exact: true, digest: question.digest },
  };
  return callAndWait(state, 'Opening', { first, request, subject: question.root });
};

const approve: Handler<'approve'> = (state, mode, { name }) => {
  const { id, terminal } = mode.approval;
  const requests = new Map<string, Request>([
    ['y', { name: 'approve', input: { id } }],
    ['A', { name: 'approve', input: { id, always: true } }],
    ['n', { name: 'deny', input: { id } }],
  ]);
  const request = requests.get(name);
  return request
    ? step(browsing(state), {
        kind: 'call',
        request: { ...request, host: mode.approval.host },
        subject: terminal,
      })
    : (scroll(state, mode, name) ?? step(state));
};

const help: Handler<'help'> = (state, mode, { name }) =>
  scroll(state, mode, actionOf(state, name) ?? name) ?? step(browsing(state));

const busy: Handler<'busy'> = (state, mode, key) =>
  step(
    mode.queued.length < MAX_QUEUED_KEYS
      ? { ...state, mode: { ...mode, queued: [...mode.queued, key] } }
      : state,
  );

const handlers = { filter, open, send, launch, worktree, handoff, kill, answer, approve, trust, help, busy };

export function pressInMode(state: State, mode: Exclude<Mode, { kind: 'browse' }>, key: Key): Step {
  if (key.name === 'esc') {
    return step({ ...browsing(state), filter: mode.kind === 'filter' ? '' : state.filter });
  }
  return (handlers[mode.kind] as Handler<typeof mode.kind>)(state, mode, key);
}

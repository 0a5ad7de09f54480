import { inputToReopen } from '../../core/operations/listed-workspace.js';
import { attentionKinds, attentionFor } from '../../core/format/attention.js';
import type { ActionName } from '../../core/config/key-table.js';
import { PERSON } from '../../core/types.js';
import { openViewer } from '../diff/requests.js';
import { sourceOf } from '../diff/source.js';
import { openLaunchForm } from '../modes/launch.js';
import { openSearch } from '../modes/search.js';
import { startTyping } from '../modes/type-start.js';
import { following } from '../preview/screen.js';
import { quitUnlessBusy, worktreeActions } from '../worktrees/actions.js';
import { startAnswering } from './answer.js';
import { noSingleTerminal } from './bindings.js';
import { dismiss } from './dismissing.js';
import { editorWith } from './editor.js';
import { focusOn, withPreview } from './focus.js';
import { inboxRows, type Row, targetOf, keyOf } from './listings.js';
import type { Choice } from './picker.js';
import { callAndWait } from './calls.js';
import { forEachView, type State, type Step, step, type Subject, type View } from './model.js';
import { copyPreview, previewHeight, scrollPreview, switchTab } from './preview.js';
import {
  targetTerminal,
  allTerminals,
  markedTerminals,
  moveCursor,
  selected,
  selectedApproval,
  selectedHost,
  selectedUndelivered,
  shownTerminal,
} from './rows.js';
import { killMarked, prune, restoreAll } from './tidying.js';

export type Action = (state: State) => Step;

/** An action that needs a subject. Without one it does nothing: `whyUnavailable` has given the reason. */
function on<S extends Subject>(
  choose: (state: State) => S | undefined,
  act: (state: State, subject: S) => Step,
): Action {
  return (state) => {
    const subject = choose(state);
    return subject ? act(state, subject) : step(state);
  };
}

const move =
  (to: (index: number, page: number) => number): Action =>
  (state) =>
    step(moveCursor(state, (index) => to(index, Math.max(1, Math.floor(state.size.rows / 2)))));

export const showView = (state: State, view: View): State => ({
  ...state,
  view,
  watching: false,
  filter: '',
});

/** An action on the preview. If no preview is visible, it is first opened full-screen. */
const inPreview =
  (act: Action): Action =>
  (state) =>
    act(withPreview(state));

const scroll = (direction: number) =>
  inPreview((state) => scrollPreview(state, direction * Math.ceil(previewHeight(state) / 2)));

const fold = (isFolded: boolean) =>
  on(selected, (state, { workspace }) => {
    if (state.view !== 'terminals' || state.filter) return step(state);
    const key = keyOf({ workspace });
    const folded = new Set([...state.folded].filter((other) => other !== key).concat(isFolded ? [key] : []));
    return step(isFolded ? focusOn({ ...state, folded }, key) : { ...state, folded });
  });

export function openChoice(state: State, { input, label, host }: Omit<Choice, 'note'>): Step {
  const subject = input.dir ?? label;
  return callAndWait(state, `Opening ${subject}`, { request: { name: 'open', input, host }, subject });
}

export const openPicker = (state: State, text: string): Step =>
  step(
    { ...state, mode: { kind: 'open', editor: editorWith(text), choice: 0 } },
    { kind: 'list-directories' },
  );

const enter: Action = (state) => {
  const subject = selected(state);
  if (!subject) return openChoice(state, { input: { dir: state.cwd }, label: state.cwd });
  const { running, root, host, name } = subject.workspace;
  if (!running && root)
    return openChoice(state, { input: inputToReopen(subject.workspace), label: name, host });
  return step(state, { kind: 'attach', input: targetOf(subject), host });
};

const takeOrRelease = on(targetTerminal, (state, subject) => {
  const { lease, address } = subject.terminal;
  const name = lease?.holder === PERSON && lease.state === 'live' ? 'lease.release' : 'lease.take';
  return callAndWait(state, address, {
    request: { name, input: targetOf(subject), host: subject.workspace.host },
    subject: address,
  });
});

const mark = on(selected, (state, { workspace, terminal }) => {
  const keys = (terminal ? [terminal] : workspace.terminals).map((one) =>
    keyOf({ workspace, terminal: one }),
  );
  const others = [...state.marked].filter((key) => !keys.includes(key));
  return step({
    ...state,
    marked: new Set(keys.every((key) => state.marked.has(key)) ? others : [...others, ...keys]),
  });
});

/** Cycles through the Inbox's items, most urgent first. */
const visitNext: Action = (state) => {
  const rows = inboxRows({ ...state, filter: '' });
  const keysOf = (kind: Row['kind']) => rows.filter((row) => row.kind === kind).map(({ key }) => key);
  const terminalKeys = attentionKinds
    .flatMap((kind) => allTerminals(state).filter(({ terminal }) => attentionFor(terminal)?.kind === kind))
    .map(keyOf);
  const keys = [...keysOf('approval'), ...terminalKeys, ...keysOf('undelivered')];
  const next = keys[(keys.indexOf(state.cursors[state.view].key ?? '') + 1) % keys.length];
  if (next === undefined) return step({ ...state, notice: { tone: 'info', text: 'Nothing needs you.' } });
  if (state.view !== 'inbox' && terminalKeys.includes(next)) return step(focusOn(state, next));
  return step(
    moveCursor({ ...state, view: 'inbox', filter: '' }, () => rows.findIndex(({ key }) => key === next)),
  );
};

const back: Action = (state) => {
  if (state.history) return step(following(state));
  if (state.watching) return step({ ...state, watching: false });
  if (state.filter) return step({ ...state, filter: '' });
  if (state.enlarged) return step({ ...state, enlarged: false });
  return step(state.marked.size > 0 ? { ...state, marked: new Set() } : { ...state, view: 'terminals' });
};

export const actions = {
  down: move((index) => index + 1),
  up: move((index) => index - 1),
  pageDown: move((index, page) => index + page),
  pageUp: move((index, page) => index - page),
  first: move(() => 0),
  last: move(() => Infinity),
  fold: fold(true),
  unfold: fold(false),
  attach: enter,
  // Moves the cursor to the terminal itself, so that keys act on the terminal being watched.
  watch: on(shownTerminal, (state, subject) => {
    const focused = selected(state)?.terminal ? state : focusOn(state, keyOf(subject));
    return step({ ...focused, watching: !state.watching });
  }),
  open(state) {
    const host = selectedHost(state);
    return openPicker(state, host !== undefined && !selected(state) ? `${host}:` : '');
  },
  launch: on(selected, (state, { workspace }) => openLaunchForm(state, workspace)),
  type: on(targetTerminal, startTyping),
  palette: (state) => step({ ...state, mode: { kind: 'palette', editor: editorWith(''), choice: 0 } }),
  search: (state) => step(openSearch(state)),
  rename: on(selected, (state, subject) =>
    step({ ...state, mode: { kind: 'rename', editor: editorWith(''), subject } }),
  ),
  dismiss,
  prune,
  restoreAll,
  diff: on(selected, (state, subject) => openViewer(state, sourceOf(subject))),
  ...worktreeActions,
  send(state) {
    const marked = markedTerminals(state);
    const target = noSingleTerminal(state) ? undefined : targetTerminal(state);
    const subjects = marked.length > 0 ? marked : [target ?? []].flat();
    return step({
      ...following(state),
      mode: { kind: 'send', editor: editorWith(''), subjects, recalled: 0, draft: '', queues: false },
    });
  },
  answer(state) {
    const approval = selectedApproval(state);
    if (approval) return step({ ...state, mode: { kind: 'approve', approval, scroll: 0 } });
    const prompt = selectedUndelivered(state);
    if (prompt) return step({ ...state, mode: { kind: 'undelivered', prompt, scroll: 0 } });
    const subject = targetTerminal(state);
    return subject ? startAnswering(following(state), subject) : step(state);
  },
  mark,
  next: visitNext,
  kill(state) {
    const [marked, subject] = [markedTerminals(state), selected(state)];
    if (marked.length > 0) return killMarked(state, marked);
    return step(subject ? { ...state, mode: { kind: 'kill', subject } } : state);
  },
  take: takeOrRelease,
  restart: on(targetTerminal, (state, subject) =>
    callAndWait(state, `Starting ${subject.terminal.address}`, {
      request: { name: 'restart', input: targetOf(subject), host: subject.workspace.host },
      subject: subject.terminal.address,
    }),
  ),
  handoff: on(targetTerminal, (state, subject) =>
    step({ ...state, mode: { kind: 'handoff', editor: editorWith(''), subject } }),
  ),
  filter: (state) =>
    step({ ...state, watching: false, mode: { kind: 'filter', editor: editorWith(state.filter) } }),
  enlarge: (state) => step({ ...state, enlarged: !state.enlarged }),
  scrollUp: scroll(1),
  scrollDown: scroll(-1),
  previousTab: inPreview((state) => step(switchTab(state, -1))),
  nextTab: inPreview((state) => step(switchTab(state, 1))),
  follow: (state) => step(following(state)),
  copy: inPreview(copyPreview),
  ...forEachView(
    (view): Action =>
      (state) =>
        step(showView(state, view)),
  ),
  help: (state) => step({ ...state, mode: { kind: 'help', scroll: 0 } }),
  back,
  quit: (state) => (state.watching ? step({ ...state, watching: false }) : quitUnlessBusy(state)),
} satisfies Record<ActionName, Action>;

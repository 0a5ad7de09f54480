// The send box. It opens even when sending is not possible, and keeps its text if a send fails.
import { EDITOR_KEY, pressInTextBox } from '../modes/parts/text-box.js';
import { whyUnwritable, noSingleTerminal } from './bindings.js';
import { editorWith, hasLineTowards, textOf } from './editor.js';
import type { Key } from './key.js';
import { keyFor } from './keys.js';
import { targetOf, keyOf } from './listings.js';
import { type CallEffect } from './calls.js';
import { browsing, type ModeOf, type Request, type State, type Step, step, withNotice } from './model.js';
import { allTerminals } from './rows.js';

type Sending = ModeOf<'send'>;

const HISTORY_SIZE = 100;
const TAKE_KEY = 'ctrl+t';
const recallSteps: Record<string, number | undefined> = { up: 1, 'ctrl+p': 1, down: -1, 'ctrl+n': -1 };

/** The box's terminals in the latest listing, which may have changed since it opened. */
function listedSubjects(state: State, { subjects }: Sending) {
  const keys = new Set(subjects.map(keyOf));
  return allTerminals(state).filter((subject) => keys.has(keyOf(subject)));
}

/** What the box's terminals were asking for when it opened, or have asked for since. */
const requestsOf = (state: State, mode: Sending) =>
  [...mode.subjects, ...listedSubjects(state, mode)].flatMap(({ terminal }) => terminal.inputRequest ?? []);

export const isSecret = (state: State, mode: Sending) => requestsOf(state, mode).some(({ secret }) => secret);

/** Only a coding agent has a queue, and only a busy one needs it. */
export const canQueue = (state: State, mode: Sending) =>
  mode.queues ||
  (mode.subjects.every(({ terminal }) => terminal.agent) &&
    listedSubjects(state, mode).some(({ terminal }) => ['working', 'blocked'].includes(terminal.status)));

const heldSubjects = (state: State, mode: Sending) =>
  listedSubjects(state, mode).filter(({ terminal }) => whyUnwritable(terminal) === 'held');

const recallHint = (state: State) => `${keyFor(state, 'send')} then ↑ brings your text back.`;

/** Why the text cannot be sent now and what to do about it, or null if it can be sent. */
export function sendObstacle(state: State, mode: Sending): string | null {
  if (mode.subjects.length === 0)
    return `Nowhere to send. ${noSingleTerminal(state) ?? ''} Esc closes this box, and ${recallHint(state)}`;
  for (const { terminal } of listedSubjects(state, mode)) {
    const { address, lease, status } = terminal;
    const why = whyUnwritable(terminal);
    if (why === 'held')
      return `${address} is held by ${lease?.holder}. Press ${TAKE_KEY} to take it. Your text is kept.`;
    if (why === 'exited')
      return `The program in ${address} has exited. Press Esc, then ${keyFor(state, 'restart')} to restart it. ${recallHint(state)}`;
    if (status === 'blocked' && !mode.queues)
      return `${address} shows a dialog. Press Esc, then ${keyFor(state, 'answer')} to answer it. ${recallHint(state)}`;
  }
  return null;
}

export function remember(state: State, text: string): State {
  if (!text) return state;
  const others = state.sentHistory.filter((old) => old !== text);
  return { ...state, sentHistory: [text, ...others].slice(0, HISTORY_SIZE) };
}

const callsFor = (
  subjects: Sending['subjects'],
  name: 'send' | 'reply' | 'lease.take',
  more?: { text: string; secret?: boolean; whenIdle?: boolean },
) =>
  subjects.map((subject): CallEffect => ({
    kind: 'call',
    request: { name, input: { ...targetOf(subject), ...more }, host: subject.workspace.host } as Request,
    subject: subject.terminal.address,
  }));

/** An answer to a command's prompt never enters the history. Returns undefined for keys that work as usual. */
function pressInReply(state: State, mode: Sending, key: Key): Step | undefined {
  if (key.name === 'esc') return step(browsing(state));
  if (recallSteps[key.name] || key.name === EDITOR_KEY) return step(state);
  if (key.name !== 'enter') return undefined;
  if (heldSubjects(state, mode).length > 0)
    return step(withNotice(state, sendObstacle(state, mode) ?? '', 'error'));
  const input = { text: textOf(mode.editor), secret: isSecret(state, mode) };
  return step({ ...browsing(state), marked: new Set() }, ...callsFor(mode.subjects, 'reply', input));
}

export function pressInSend(state: State, earlier: Sending, key: Key): Step {
  // A request is kept once it has been seen, so that a password stays hidden after its prompt has gone.
  const asking = listedSubjects(state, earlier).filter(({ terminal }) => terminal.inputRequest?.secret);
  const subjects = earlier.subjects.map((one) => asking.find((other) => keyOf(other) === keyOf(one)) ?? one);
  const mode = { ...earlier, subjects };
  const replied = requestsOf(state, mode).length > 0 && pressInReply(state, mode, key);
  if (replied) return replied;
  const text = textOf(mode.editor);
  if (key.name === 'esc') {
    const closed = browsing(remember(state, text));
    return step(text ? withNotice(closed, `Not sent. ${recallHint(state)}`) : closed);
  }
  if (key.name === 'enter') {
    if (mode.subjects.length === 0) return step(withNotice(state, sendObstacle(state, mode) ?? '', 'error'));
    const calls = callsFor(mode.subjects, 'send', { text, ...(mode.queues && { whenIdle: true }) });
    const submitted = { mode, requests: calls.map(({ request }) => request) };
    return step({ ...browsing(remember(state, text)), marked: new Set(), submitted }, ...calls);
  }
  if (key.name === TAKE_KEY) {
    const held = heldSubjects(state, mode);
    return held.length > 0
      ? step(state, ...callsFor(held, 'lease.take'))
      : step(withNotice(state, 'No agent holds it.'));
  }
  if (key.name === 'tab' && canQueue(state, mode))
    return step({ ...state, mode: { ...mode, queues: !mode.queues } });
  const delta = recallSteps[key.name];
  // A recalled text is passed over in one step, however many lines it has, until the cursor is moved into it.
  const isBrowsingHistory =
    mode.recalled > 0 && mode.editor.after === '' && text === state.sentHistory[mode.recalled - 1];
  if (!delta || (hasLineTowards(mode.editor, key) && !isBrowsingHistory))
    return pressInTextBox(state, mode, key);
  const recalled = Math.max(0, Math.min(mode.recalled + delta, state.sentHistory.length));
  const draft = mode.recalled === 0 ? text : mode.draft;
  const editor = editorWith(state.sentHistory[recalled - 1] ?? draft);
  return step({ ...state, mode: { ...mode, recalled, draft, editor } });
}

/** Reopens the text box of a failed request, unless the user has pressed another key since. */
export function withRefusedText(state: State, request: Request): State {
  const { submitted, notice, mode } = state;
  if (!submitted?.requests.includes(request)) {
    const hint = recallHint(state);
    return request.name === 'send' && notice ? withNotice(state, `${notice.text} ${hint}`, 'error') : state;
  }
  const typing = { ...state.typing, hasTakenKey: true, suspect: null };
  if (submitted.mode.kind !== 'send') return { ...state, typing, mode: submitted.mode };
  // Keep only the terminals whose send failed, so that none gets the text twice.
  const refused = submitted.mode.subjects.filter((_, index) => submitted.requests[index] === request);
  const box = { ...submitted.mode, subjects: [...(mode.kind === 'send' ? mode.subjects : []), ...refused] };
  const obstacle = sendObstacle(state, box);
  const reopened = { ...state, typing, mode: box };
  return obstacle && box.subjects.length === 1
    ? withNotice(reopened, `Not sent. ${obstacle}`, 'error')
    : reopened;
}

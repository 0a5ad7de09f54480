// What a key does while a prompt, a question or the help is open.
import { openChoice } from './actions.js';
import { pressInAnswer } from './answer.js';
import { edit, textOf } from './editor.js';
import type { Press } from './key.js';
import { actionOf } from './keys.js';
import { targetOf, type Row } from './listings.js';
import {
  browsing,
  callAndWait,
  type Mode,
  type ModeOf,
  type Request,
  type State,
  step,
  type Step,
  withNotice,
} from './model.js';
import { choicesFor } from './picker.js';
import { previewHeight, scrollDialog } from './preview.js';
import { moveCursor } from './rows.js';
import { pressInSend, remember } from './sending.js';
import { typeInto } from './text-box.js';
import { isCharacter, occursInText, withStray } from './typing.js';
import { unusedName } from './unused-name.js';
import { views } from './view-table.js';

type Handler<Kind extends Mode['kind']> = (state: State, mode: ModeOf<Kind>, key: Press) => Step;

const MAX_QUEUED_KEYS = 4096;
const verticalSteps: Record<string, number | undefined> = { down: 1, 'ctrl+n': 1, up: -1, 'ctrl+p': -1 };
const clamp = (value: number, max: number) => Math.max(0, Math.min(value, max));

/**
 * The row to select after filtering: the first terminal. The popup prefers an exact name, then a prefix,
 * and a workspace before a terminal, because switching to a workspace keeps its active terminal.
 */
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
  if (key.name === 'enter' && chosen) return openChoice(state, chosen);
  if (key.name === 'tab') return step(state, { kind: 'complete-path', text: chosen?.label ?? query });
  const delta = verticalSteps[key.name];
  if (delta)
    return step({ ...state, mode: { ...mode, choice: clamp(mode.choice + delta, choices.length - 1) } });
  return typeInto(state, { ...mode, choice: 0 }, key);
};

const launch: Handler<'launch'> = (state, mode, key) => {
  if (key.name !== 'enter') return typeInto(state, mode, key);
  const ref = targetOf(mode);
  const target = `${ref.target}:${textOf(mode.editor).trim() || unusedName(mode)}`;
  return callAndWait(state, `Starting ${target}`, {
    request: { name: 'launch', input: { ...ref, target }, host: mode.workspace.host },
    subject: target,
  });
};

const worktree: Handler<'worktree'> = (state, mode, key) => {
  if (key.name !== 'enter') return typeInto(state, mode, key);
  // Branch and agent names have no spaces, so everything after them is the prompt.
  const [, branch, agent, prompt] =
    /^(\S+)(?:\s+(\S+))?(?:\s+(.+))?$/s.exec(textOf(mode.editor).trim()) ?? [];
  if (!branch) return step(withNotice(state, 'Type a branch name, or press Esc.', 'error'));
  const input = { branch, agent, prompt, dir: mode.workspace.root ?? undefined };
  const request: Request = { name: 'worktree.add', input, host: mode.workspace.host };
  const submitted = { mode, requests: [request] };
  return callAndWait({ ...state, submitted }, `Creating a worktree for ${branch}`, {
    request,
    subject: branch,
  });
};

const handoff: Handler<'handoff'> = (state, mode, key) => {
  if (key.name !== 'enter') return typeInto(state, mode, key);
  const input = { ...targetOf(mode.subject), to: textOf(mode.editor).trim() };
  return step(browsing(state), {
    kind: 'call',
    request: { name: 'lease.handoff', input, host: mode.subject.workspace.host },
    subject: mode.subject.terminal.address,
  });
};

/** Closes a question. A key that is not an answer may be part of a word, so it counts as stray. */
function dismiss(state: State, key: Press, text: string): Step {
  const isStray = occursInText(key) && !['n', 'N', 'enter'].includes(key.name);
  return step(
    withNotice({ ...browsing(state), typing: isStray ? withStray(state.typing, key) : state.typing }, text),
  );
}

const kill: Handler<'kill'> = (state, { subject }, key) => {
  if (key.name !== 'y' && key.name !== 'Y') return dismiss(state, key, 'Nothing was killed.');
  const { workspace, terminal } = subject;
  const confirmed = (terminal ? [terminal] : workspace.terminals).flatMap(({ paneId }) => paneId ?? []);
  const name = terminal?.address ?? workspace.name;
  return callAndWait({ ...state, watching: false }, `Killing ${name}`, {
    request: { name: 'kill', input: { ...targetOf(subject), confirmed }, host: workspace.host },
    subject: name,
  });
};

const answer: Handler<'answer'> = (state, mode, key) => {
  const direction = { pageup: 1, pagedown: -1 }[key.name];
  return direction
    ? scrollDialog(state, mode, direction * Math.ceil(previewHeight(state) / 2))
    : pressInAnswer(state, mode, key);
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

const approve: Handler<'approve'> = (state, mode, key) => {
  const { name } = key;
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
    : (scroll(state, mode, name) ?? dismiss(state, key, 'Not answered. The request is still in the inbox.'));
};

const undelivered: Handler<'undelivered'> = (state, mode, key) => {
  const { id, terminal, text, host } = mode.prompt;
  if (key.name !== 'y' && key.name !== 'x')
    return scroll(state, mode, key.name) ?? dismiss(state, key, 'The prompt is still in the inbox.');
  // The old prompt is removed only after the new one is accepted, and the send box can still recall its text.
  const resend: Request = { name: 'send', input: { target: terminal, text, whenIdle: true }, host };
  return step(browsing(remember(state, text)), {
    kind: 'call',
    first: key.name === 'y' ? resend : undefined,
    request: { name: 'queue.rm', input: { id }, host },
    subject: terminal,
  });
};

const help: Handler<'help'> = (state, mode, key) => {
  const action = actionOf(state, key.name);
  const isStray = isCharacter(key) && action !== 'help' && action !== 'quit';
  const typing = isStray ? withStray(state.typing, key, true) : state.typing;
  return scroll(state, mode, action ?? key.name) ?? step({ ...browsing(state), typing });
};

const busy: Handler<'busy'> = (state, mode, key) =>
  step(
    mode.queued.length < MAX_QUEUED_KEYS
      ? { ...state, mode: { ...mode, queued: [...mode.queued, key] } }
      : state,
  );

const handlers = {
  filter,
  open,
  send: pressInSend,
  launch,
  worktree,
  handoff,
  kill,
  answer,
  approve,
  undelivered,
  trust,
  help,
  busy,
};

export function pressInMode(state: State, mode: Exclude<Mode, { kind: 'browse' }>, key: Press): Step {
  if (key.name === 'esc' && mode.kind !== 'send') {
    return step({ ...browsing(state), filter: mode.kind === 'filter' ? '' : state.filter });
  }
  return (handlers[mode.kind] as Handler<typeof mode.kind>)(state, mode, key);
}

// The form that starts a task: a worktree for each agent, and their prompt.
import type { Workspace } from '../../core/types.js';
import { ERROR } from '../components/palette.js';
import { span, wrap } from '../components/spans.js';
import { editorWith } from '../state/editor.js';
import { onHost } from '../state/hosts.js';
import { keyFor } from '../state/keys.js';
import { wrappedMessage } from '../state/message-lines.js';
import { callAndWait, queryEffect } from '../state/calls.js';
import {
  browsing,
  type ModeOf,
  type OnHost,
  type Outcome,
  type Request,
  type State,
  type Step,
  step,
  withNotice,
} from '../state/model.js';
import { allTerminals } from '../state/rows.js';
import { remember } from '../state/sending.js';
import { type Choices, fieldsOf, inputOf, summaryOf } from '../worktrees/task-form.js';
import type { ModeDefinition } from './definition.js';
import { emptyForm, findProblem, type Form, formLines, pressInForm, textIn } from './parts/form.js';

declare module '../state/model.js' {
  interface Modes {
    worktree: {
      source: OnHost<{ name: string; dir: string }>;
      form: Form;
      /** Null until it has loaded. The prompt can be typed meanwhile. */
      choices: Outcome<Choices> | null;
    };
  }
}

type Starting = ModeOf<'worktree'>;

const withText = (form: Form, name: string, text: string): Form => ({
  ...form,
  values: { ...form.values, [name]: editorWith(text) },
});

/** The default agent is one that the user is running already. With none installed, the form starts at the branch. */
function withDefaults(state: State, form: Form, { agents }: Choices): Form {
  if (agents.length === 0 && form.focus === 'prompt')
    return withText(emptyForm('branch'), 'branch', textIn(form, 'prompt').replaceAll('\n', ' '));
  const running = new Set(allTerminals(state).map(({ terminal }) => terminal.agent));
  const usual = agents.find(({ name }) => running.has(name));
  return usual ? withText(form, 'agent', `agent ${usual.name}`) : form;
}

export function openWorktreeForm(state: State, { name, root, git, host }: OnHost<Workspace>): Step {
  // From a worktree too, the project file and the copied files are those of the main checkout.
  const dir = git?.repository ?? root ?? state.cwd;
  const main = state.workspaces?.find((one) => one.host === host && one.root === dir);
  const source = { name: main?.name ?? (git ? (dir.split('/').at(-1) ?? name) : name), dir, host };
  return step(
    { ...state, mode: { kind: 'worktree', source, form: emptyForm('prompt'), choices: null } },
    queryEffect({ name: 'worktree.choices', input: { dir }, host }, (later, choices) => {
      const { mode } = later;
      if (mode.kind !== 'worktree' || mode.source !== source) return step(later);
      const form = choices.result ? withDefaults(later, mode.form, choices.result) : mode.form;
      return step({ ...later, mode: { ...mode, form, choices } });
    }),
  );
}

function submit(state: State, mode: Starting, choices: Choices): Step {
  const { dir, host } = mode.source;
  const input = { ...inputOf(mode.form, choices), dir, background: true };
  const request: Request = { name: 'worktree.add', input, host };
  const submitted = { mode, requests: [request] };
  return callAndWait({ ...remember(state, input.prompt ?? ''), submitted }, `Creating ${input.branch}`, {
    request,
    subject: input.branch,
  });
}

function cancel(state: State, prompt: string): Step {
  const closed = browsing(remember(state, prompt));
  const hint = `Nothing was started. ${keyFor(state, 'worktree')} then ↑ brings your prompt back.`;
  return step(prompt ? withNotice(closed, hint) : closed);
}

export const worktree: ModeDefinition<'worktree'> = {
  guard: 'text',
  multiline: true,
  captures: ['esc'],
  press(state, mode, key) {
    const { form, choices } = mode;
    const prompt = textIn(form, 'prompt');
    const [previous] = state.sentHistory;
    if (key.name === 'esc') return cancel(state, prompt);
    if (key.name === 'up' && form.focus === 'prompt' && !prompt && previous)
      return step({ ...state, mode: { ...mode, form: withText(form, 'prompt', previous) } });
    const fields = fieldsOf(form, choices?.result ?? null);
    if (key.name !== 'enter') return pressInForm(state, mode, fields, key);
    if (!choices)
      return step(withNotice(state, 'The agents and branches are still loading. Press Enter again.'));
    if (!choices.result) return step(withNotice(state, 'No worktree can be added here. Press Esc.', 'error'));
    return findProblem(state, mode, fields) ?? submit(state, mode, choices.result);
  },
  footer(state, { source, form, choices }) {
    const title = `New worktree of ${onHost(source.host, source.name)}:`;
    const lines = formLines(state, form, fieldsOf(form, choices?.result ?? null), {
      title,
      verb: 'starts it',
    });
    const summary = choices?.error
      ? wrappedMessage(state, `✗ ${choices.error}`, ERROR)
      : wrap(choices?.result ? summaryOf(form, choices.result) : '', state.size.columns - 4, 2, {
          dimColor: true,
        }).map((line) => [span('   '), ...line]);
    return lines.toSpliced(-1, 0, ...summary);
  },
};

// The form for a new terminal: a shell, a declared terminal or a coding agent.
import { paneName } from '../../core/config/layout/layout.js';
import type { Result } from '../../core/operations/table.js';
import type { Workspace } from '../../core/types.js';
import { dim } from '../components/spans.js';
import { onHost } from '../state/hosts.js';
import { keyOf, targetOf } from '../state/listings.js';
import { callAndWait, queryEffect } from '../state/calls.js';
import {
  browsing,
  type ModeOf,
  type OnHost,
  type Request,
  type State,
  type Step,
  step,
  withNotice,
} from '../state/model.js';
import { remember } from '../state/sending.js';
import { unusedName } from '../state/unused-name.js';
import type { ModeDefinition } from './definition.js';
import {
  chosenIn,
  emptyForm,
  type Field,
  findProblem,
  type Form,
  formLines,
  type Option,
  pressInForm,
  profileOptions,
  textIn,
} from './parts/form.js';

declare module '../state/model.js' {
  interface Modes {
    launch: {
      workspace: OnHost<Workspace>;
      form: Form;
      /** Null until it has loaded. A shell can be started without it. */
      offered: Result<'launchable'> | null;
    };
  }
}

type Launching = ModeOf<'launch'>;

interface Program extends Option {
  /** A declared terminal is started by its name, so it cannot have another. */
  declared?: string;
  agent?: Result<'launchable'>['agents'][number];
}

export function openLaunchForm(state: State, workspace: OnHost<Workspace>): Step {
  const request = { name: 'launchable', input: targetOf({ workspace }), host: workspace.host } as const;
  return step(
    { ...state, mode: { kind: 'launch', workspace, form: emptyForm('name'), offered: null } },
    queryEffect(request, (later, { result, error }) => {
      const { mode } = later;
      if (mode.kind !== 'launch' || mode.workspace !== workspace) return step(later);
      if (!result) return step(withNotice(later, `Only a shell can be offered. ${error}`, 'error'));
      return step({ ...later, mode: { ...mode, offered: result } });
    }),
  );
}

const programsOf = ({ offered }: Launching): Program[] => [
  { value: 'shell' },
  ...(offered?.terminals ?? []).map(({ name, command }) => ({
    value: `declared ${name}`,
    label: name,
    about: command,
    declared: name,
  })),
  ...(offered?.agents ?? []).map((agent) => ({
    value: `agent ${agent.name}`,
    label: agent.name,
    about: 'a coding agent',
    agent,
  })),
];

const unattendedOptions: Option[] = [
  { value: 'no', about: 'it asks for permission as usual' },
  { value: 'yes', about: 'sandboxed, without permission prompts' },
];

/** What the form asks for, in the workspace as it was last listed. */
function valuesOf(state: State, mode: Launching) {
  const { form, offered } = mode;
  const workspace =
    state.workspaces?.find((one) => keyOf({ workspace: one }) === keyOf(mode)) ?? mode.workspace;
  const { declared, agent } = chosenIn(form, 'program', programsOf(mode)) ?? {};
  const reserved = offered?.terminals.map(({ name }) => name);
  const defaultName = declared ?? unusedName({ workspace }, agent?.name, reserved);
  const name = declared ?? (textIn(form, 'name').trim() || defaultName);
  const prompt = textIn(form, 'prompt');
  return {
    declared,
    agent,
    defaultName,
    name,
    existing: workspace.terminals.find((terminal) => terminal.name === name && terminal.status !== 'exited'),
    profile: chosenIn(form, 'profile', profileOptions(mode.offered))?.value || undefined,
    unattended: (agent?.canRunUnattended && textIn(form, 'unattended') === 'yes') || undefined,
    prompt: agent?.acceptsPrompt && prompt.trim() ? prompt : undefined,
  };
}

function fieldsOf(state: State, mode: Launching): Field[] {
  const { declared, agent, defaultName, name, existing } = valuesOf(state, mode);
  const clash =
    existing && `${existing.address} is already running. Choose another ${declared ? 'terminal' : 'name'}.`;
  const problem = paneName.test(name)
    ? clash
    : 'A name has up to 64 letters, digits and _ . @ + -, and starts with a letter or digit.';
  const fields: (Field | false | undefined)[] = [
    declared
      ? {
          name: 'name',
          label: 'Name',
          kind: 'choice',
          options: [{ value: declared, about: 'declared with this name' }],
        }
      : { name: 'name', label: 'Name', kind: 'line', placeholder: defaultName, problem },
    { name: 'program', label: 'Run', kind: 'choice', options: programsOf(mode), problem: declared && clash },
    { name: 'profile', label: 'Profile', kind: 'choice', options: profileOptions(mode.offered) },
    agent?.acceptsPrompt && { name: 'prompt', label: 'Prompt', kind: 'text', placeholder: 'optional' },
    agent?.canRunUnattended && {
      name: 'unattended',
      label: 'Unattended',
      kind: 'choice',
      options: unattendedOptions,
    },
  ];
  return fields.flatMap((field) => field || []);
}

function submit(state: State, mode: Launching): Step {
  const { name, agent, profile, prompt, unattended } = valuesOf(state, mode);
  const ref = targetOf(mode);
  const target = `${ref.target}:${name}`;
  const input = { ...ref, target, agent: agent?.name, profile, prompt, unattended };
  const request: Request = { name: 'launch', input, host: mode.workspace.host };
  const submitted = { mode, requests: [request] };
  return callAndWait({ ...remember(state, prompt ?? ''), submitted }, `Starting ${target}`, {
    request,
    subject: target,
  });
}

export const launch: ModeDefinition<'launch'> = {
  guard: 'text',
  multiline: true,
  captures: ['esc'],
  press(state, mode, key) {
    // The send box can recall a prompt that was cancelled here.
    if (key.name === 'esc') return step(browsing(remember(state, textIn(mode.form, 'prompt'))));
    const fields = fieldsOf(state, mode);
    if (key.name !== 'enter') return pressInForm(state, mode, fields, key);
    return findProblem(state, mode, fields) ?? submit(state, mode);
  },
  footer(state, mode) {
    const title = `New terminal in ${onHost(mode.workspace.host, mode.workspace.name)}:`;
    const untrusted = [
      dim(' The project file is not trusted yet, so its terminals and profiles are not offered.'),
    ];
    return [
      ...(mode.offered?.untrusted ? [untrusted] : []),
      ...formLines(state, mode.form, fieldsOf(state, mode), { title, verb: 'starts it' }),
    ];
  },
};

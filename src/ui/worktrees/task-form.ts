// The fields of the form for a new worktree, and what their values ask for.
import { branchesFor, suggestBranch } from '../../core/format/branch-name.js';
import type { Input, Result } from '../../core/operations/table.js';
import { chosenIn, type Field, type Form, type Option, profileOptions, textIn } from '../modes/parts/form.js';

export type Choices = Result<'worktree.choices'>;

interface AgentOption extends Option {
  agent?: Choices['agents'][number];
}

/** Choosing an agent reveals the next field. The command line takes any number. */
const agentFields = ['agent', 'agent 2', 'agent 3', 'agent 4'];

const none: Option = { value: 'none' };

function agentOptions(choices: Choices | null, field: string): AgentOption[] {
  const installed = (choices?.agents ?? []).map((agent) => ({
    value: `agent ${agent.name}`,
    label: agent.name,
    agent,
  }));
  return field === 'agent'
    ? [...installed, none]
    : [{ ...none, about: 'each agent gets its own worktree' }, ...installed];
}

const unattendedOptions: Option[] = [{ value: 'no' }, { value: 'yes', about: 'no prompts, in a sandbox' }];

function valuesOf(form: Form, choices: Choices | null) {
  const chosen = agentFields.map((field) => chosenIn(form, field, agentOptions(choices, field))?.agent);
  const agents = chosen.slice(0, [...chosen, undefined].indexOf(undefined)).flatMap((agent) => agent ?? []);
  const names = agents.map(({ name }) => name);
  const prompt = textIn(form, 'prompt');
  const suggested = suggestBranch(prompt, choices?.taken, names);
  const hasAgent = agents.length > 0;
  return {
    agents,
    names,
    suggested,
    prompt: prompt.trim() ? prompt : undefined,
    branch: textIn(form, 'branch').trim() || suggested,
    base: textIn(form, 'base').trim() || undefined,
    profile: (hasAgent && chosenIn(form, 'profile', profileOptions(choices))?.value) || undefined,
    unattended: (hasAgent && textIn(form, 'unattended') === 'yes') || undefined,
  };
}

type Values = ReturnType<typeof valuesOf>;

function agentProblem({ agents, prompt }: Values, index: number, choices: Choices | null): string | null {
  const agent = agents[index];
  if (prompt === undefined || !choices) return null;
  if (agent)
    return agent.acceptsPrompt
      ? null
      : `${agent.name} takes no first prompt. Choose another agent, or clear the prompt.`;
  if (index > 0) return null;
  return choices.agents.length > 0
    ? 'A prompt needs an agent. Choose one, or clear the prompt.'
    : 'No coding agent is installed. Clear the prompt to add a worktree without one.';
}

function branchProblem({ branch, prompt }: Values): string | null {
  if (!branch) return prompt ? 'Type a branch name.' : 'Type a prompt or a branch name, or press Esc.';
  return /\s/.test(branch) ? 'A branch name has no spaces. Use one such as fix/login.' : null;
}

function unattendedProblem({ agents, unattended }: Values): string | undefined {
  const unable = unattended && agents.find(({ canRunUnattended }) => !canRunUnattended);
  return (
    unable && `${unable.name} cannot run unattended: its definition does not say how to skip its prompts.`
  );
}

const isExisting = ({ branch }: Values, { taken, branches }: Choices) =>
  taken.includes(branch) || branches.includes(branch);

/** Several agents cannot share a branch that exists, so theirs start from it. */
const defaultBase = (values: Values, choices: Choices) =>
  values.agents.length > 1 && isExisting(values, choices) ? values.branch : choices.base;

/** Only what is known without git is checked here. `worktree add` checks the rest before it creates anything. */
export function fieldsOf(form: Form, choices: Choices | null): Field[] {
  const values = valuesOf(form, choices);
  const agents = agentFields.slice(0, values.agents.length + 1).map((name, index): Field => ({
    name,
    label: index === 0 ? 'Agent' : 'And',
    kind: 'choice',
    options: choices ? agentOptions(choices, name) : [{ value: '…' }],
    problem: agentProblem(values, index, choices),
  }));
  const forAgents: Field[] = [
    { name: 'profile', label: 'Profile', kind: 'choice', options: profileOptions(choices) },
    {
      name: 'unattended',
      label: 'Unattended',
      kind: 'choice',
      options: unattendedOptions,
      problem: unattendedProblem(values),
    },
  ];
  return [
    { name: 'prompt', label: 'Prompt', kind: 'text', placeholder: 'what the agent should do' },
    ...agents,
    {
      name: 'branch',
      label: 'Branch',
      kind: 'line',
      placeholder: values.suggested || 'suggested from the prompt',
      problem: branchProblem(values),
    },
    {
      name: 'base',
      label: 'Base',
      kind: 'line',
      placeholder: (choices && defaultBase(values, choices)) ?? '',
    },
    ...(values.agents.length > 0 ? forAgents : []),
  ];
}

/** One line under the fields: the branches that match the base being typed, or what Enter will do. */
export function summaryOf(form: Form, choices: Choices): string {
  const values = valuesOf(form, choices);
  const { branch, names, base = '' } = values;
  if (form.focus === 'base') {
    const matching = choices.branches.filter((name) => name.includes(base));
    return matching.length > 0
      ? `Branches: ${matching.slice(0, 50).join('  ')}`
      : 'No branch matches. A tag or a commit also works.';
  }
  if (choices.base === null) return 'This repository has no commits yet. Make one first.';
  if (!branch) return '';
  if (names.length <= 1 && isExisting(values, choices)) return `Opens the existing branch ${branch}.`;
  return `Creates ${branchesFor(branch, names).join(', ')} from ${base || defaultBase(values, choices)}.`;
}

export function inputOf(form: Form, choices: Choices): Input<'worktree.add'> {
  const { branch, base, names, prompt, profile, unattended } = valuesOf(form, choices);
  return { branch, base, agent: names.join(',') || undefined, prompt, profile, unattended };
}

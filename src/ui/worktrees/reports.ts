// What the TUI says about a check, a landing or a discard.
import type { Result } from '../../core/operations/table.js';
import { explainWarning } from '../state/hints.js';
import { onHost } from '../state/hosts.js';
import { keyFor } from '../state/keys.js';
import { type Notice, type State, withNotice } from '../state/model.js';
import type { Checkout } from './jobs.js';

const SHORT_COMMIT = 7;

const say = (state: State, text: string, warnings: readonly string[] = [], tone?: Notice['tone']) =>
  withNotice(state, [text, ...warnings.map((warning) => explainWarning(state, warning))].join(' '), tone);

export const planParagraphs = ({ steps, warnings }: { steps: string[]; warnings: string[] }) => [
  ...steps.map((text, index) => `${index + 1}. ${text}`),
  ...warnings.flatMap((text) => ['', `! ${text}`]),
];

export function reportCheck(state: State, result: Result<'check'>, { name }: Checkout): State {
  const { exitCode, warnings } = result;
  if (result.state === 'passed') return say(state, `${name} passed its check.`, warnings);
  const advice = `Press ${keyFor(state, 'fix')} to send the output to its agent.`;
  return say(state, `${name} failed its check with status ${exitCode}. ${advice}`, warnings, 'error');
}

export function reportLanding(state: State, result: Result<'land'>, { name }: Checkout): State {
  const { outcome, base, commit, url, checked, warnings } = result;
  if (outcome === 'pr_opened') return say(state, `Pushed ${name}. Its pull request is ${url}`, warnings);
  const how = checked ? '' : ', without a check';
  return say(state, `Landed ${name} on ${base} as ${commit.slice(0, SHORT_COMMIT)}${how}.`, warnings);
}

export function reportDiscard(
  state: State,
  { outcome, warnings }: Result<'discard'>,
  { name }: Checkout,
): State {
  const text =
    outcome === 'restored'
      ? `Brought back ${name}.`
      : `Discarded ${name}. Press ${keyFor(state, 'undiscard')} to bring it back.`;
  return say(state, text, warnings);
}

export function reportFix(state: State, result: Result<'worktree.fix'>, host: string | undefined): State {
  const { outcome, problem, warnings } = result;
  const terminal = onHost(host, result.terminal);
  const what = { check: 'the failed check', conflict: 'the conflict', hook: "the hook's refusal" }[problem];
  if (outcome === 'scheduled')
    return say(state, `${terminal} will be asked to fix ${what} when it is free.`, warnings);
  if (outcome === 'unconfirmed' || outcome === 'typed')
    return say(
      state,
      `${terminal} did not confirm the prompt. Look at it before you ask again.`,
      warnings,
      'error',
    );
  return say(state, `Asked ${terminal} to fix ${what}.`, warnings);
}

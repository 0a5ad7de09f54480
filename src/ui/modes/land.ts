// The question before a landing. It shows the plan, which is made again when an option changes.
import type { Input, Result } from '../../core/operations/table.js';
import { ACCENT } from '../components/palette.js';
import { dim, type Span, span } from '../components/spans.js';
import { askAndWait } from '../state/calls.js';
import { browsing, type ModeOf, type Outcome, type State, type Step, step } from '../state/model.js';
import { type Checkout, startJob } from '../worktrees/jobs.js';
import { planParagraphs, reportLanding } from '../worktrees/reports.js';
import type { ModeDefinition } from './definition.js';
import { answersLine, decline, questionPanel, scroll } from './parts/question.js';
import { EDITOR_KEY } from './parts/text-box.js';

const strategies = { squash: 'squash', rebase: 'rebase', merge: 'merge', pr: 'pull request' };

type Strategy = keyof typeof strategies;

interface Options {
  strategy: Strategy;
  keep?: boolean;
  message?: string;
}

declare module '../state/model.js' {
  interface Modes {
    /** A refused plan is shown too, because another strategy may work. */
    land: { checkout: Checkout; options: Options; plan: Outcome<Result<'land.plan'>>; scroll: number };
  }
}

type Asking = ModeOf<'land'>;

const KEEP_KEY = 'K';

const inputOf = ({ root }: Checkout, { strategy, keep, message }: Options): Input<'land.plan'> => ({
  dir: root,
  [strategy]: true,
  keep,
  message,
});

export function askToLand(state: State, checkout: Checkout, options: Options = { strategy: 'squash' }): Step {
  const show = (later: State, plan: Asking['plan']) =>
    step({ ...later, mode: { kind: 'land', checkout, options, plan, scroll: 0 } });
  return askAndWait(
    state,
    `Planning how to land ${checkout.name}`,
    { name: 'land.plan', input: inputOf(checkout, options), host: checkout.host },
    (later, result) => show(later, { result }),
    (later, error) => show(later, { error }),
  );
}

function nextStrategy(current: Strategy): Strategy {
  const all = Object.keys(strategies) as Strategy[];
  return all[all.indexOf(current) + 1] ?? 'squash';
}

function paragraphsOf({ result, error }: Asking['plan']): string[] {
  if (!result) return [`✗ ${error}`];
  const { message, strategy } = result;
  return [
    ...planParagraphs(result),
    ...(message && strategy !== 'rebase' ? ['', `Message: ${message}`] : []),
  ];
}

function optionsLine({ strategy: chosen, keep }: Options): Span[] {
  const key = (name: string) => span(` ${name} `, { color: ACCENT, bold: true });
  return [
    key('tab'),
    ...Object.entries(strategies).map(([strategy, label]) =>
      strategy === chosen ? span(`[${label}]`, { bold: true }) : dim(` ${label} `),
    ),
    key(KEEP_KEY),
    keep ? span('[keep]', { bold: true }) : dim('keep '),
    key(EDITOR_KEY),
    dim('message'),
  ];
}

export const land: ModeDefinition<'land'> = {
  guard: 'question',
  press(state, mode, key) {
    const { checkout, options, plan } = mode;
    const planAgain = (now: State, change: Partial<Options>) =>
      askToLand(browsing(now), checkout, { ...options, ...change });
    if (key.name === 'tab') return planAgain(state, { strategy: nextStrategy(options.strategy) });
    if (key.name === KEEP_KEY) return planAgain(state, { keep: !options.keep || undefined });
    if (key.name === EDITOR_KEY)
      return step(state, {
        kind: 'edit-text',
        text: options.message ?? plan.result?.message ?? '',
        done: (text) => (later) => planAgain(later, { message: text.trim() || undefined }),
      });
    if (!plan.result || (key.name !== 'y' && key.name !== 'Y'))
      return scroll(state, mode, key.name) ?? decline(state, key, 'Nothing was landed.');
    // With the plan's tree, the landing is refused if a file has changed since the plan was shown.
    const input = { ...inputOf(checkout, options), tree: plan.result.tree };
    return startJob(state, checkout, 'landing', { name: 'land', input }, reportLanding);
  },
  body: (_, { checkout, plan, scroll }, area) => [
    questionPanel(`Land ${checkout.name}`, paragraphsOf(plan), scroll, area),
  ],
  footer: (_, { options, plan }) => [
    optionsLine(options),
    plan.result
      ? answersLine(
          options.strategy === 'pr' ? 'Push it? y/N' : 'Land it? y/N',
          'j k scroll · any other key cancels',
        )
      : [dim(' It cannot land this way. Any other key goes back.')],
  ],
};

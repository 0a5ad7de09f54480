import { exitStatuses } from '../core/errors.js';
import { printable, printableLines, shellWord } from '../core/format/text.js';
import type { Result } from '../core/operations/table.js';
import type { CommandSpec, Invocation } from './command-spec.js';
import { confirm, mustConfirm, yesFlag } from './confirm.js';
import { surviveHangUp } from './hang-up.js';
import { dayOf, shortPath } from './listings.js';
import { showWarnings, warn } from './output.js';
import { formatTable } from './table.js';

const showSteps = (steps: readonly string[]) => warn(steps.map((step) => `  ${printable(step)}`).join('\n'));

/** The first Ctrl-C stops the check and gives the leases back. A second one ends the process, as usual. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  process.once('SIGINT', () => controller.abort());
  return controller.signal;
}

const withoutWarnings = <T extends { warnings: string[] }>(result: T, shown: readonly string[]): T => ({
  ...result,
  warnings: result.warnings.filter((one) => !shown.includes(one)),
});

async function confirmAndLand(invocation: Invocation<'land'>) {
  const { authority, call, print } = invocation;
  let { input } = invocation;
  let shown: string[] = [];
  if (await mustConfirm(invocation)) {
    const plan = await authority.call('land.plan', input);
    showSteps(plan.steps);
    showWarnings(plan);
    await confirm(`Land ${plan.branch} on ${plan.base}?`);
    input = { ...input, tree: plan.tree };
    shown = plan.warnings;
  }
  surviveHangUp();
  const result = await call(input, interruption());
  await print(invocation.json ? result : withoutWarnings(result, shown));
  return 0;
}

async function confirmAndDiscard(invocation: Invocation<'discard'>) {
  const { authority, input, call, print } = invocation;
  let shown: string[] = [];
  if (input.undo === undefined && (await mustConfirm(invocation))) {
    const plan = await authority.call('discard.plan', input);
    showSteps(plan.steps);
    showWarnings(plan);
    await confirm(`Discard ${plan.branch}?`);
    shown = plan.warnings;
  }
  surviveHangUp();
  const result = await call(input);
  await print(invocation.json ? result : withoutWarnings(result, shown));
  return 0;
}

function landText({ outcome, commit, branch, base, checked, removed, url }: Result<'land'>): string {
  if (outcome === 'pr_opened') return `${branch}: ${url}`;
  const what = `${branch} landed on ${base} as ${commit.slice(0, 7)}${checked ? '' : ', without a check'}.`;
  return removed ? `${what} Its worktree was removed.` : what;
}

async function discardedListing({ discarded }: Result<'worktree.discarded'>): Promise<string> {
  if (discarded.length === 0) return 'There are no discarded worktrees.';
  return formatTable(
    ['BRANCH', 'REPOSITORY', 'DISCARDED', 'KEPT UNTIL'],
    discarded.map((one) => [
      one.branch,
      shortPath(one.repository),
      dayOf(one.discardedAt),
      dayOf(one.expiresAt),
    ]),
  );
}

type Name = 'check' | 'land' | 'discard' | 'worktree.discarded' | 'worktree.fix';

export const landingCommands: { [Command in Name]: CommandSpec<Command> } = {
  check: {
    text: ({ state, exitCode, output, terminal }) =>
      printableLines(
        state === 'passed' ? `${terminal}: passed` : `${output}\n${terminal}: failed with status ${exitCode}`,
      ),
    async run({ input, call, print }) {
      const result = await call(input, interruption());
      await print(result);
      return result.state === 'passed' ? 0 : exitStatuses.check_failed;
    },
  },
  land: {
    flags: yesFlag,
    run: confirmAndLand,
    text: (result) => printable(landText(result)),
    advice: 'Put the message in quotes.',
  },
  discard: {
    flags: yesFlag,
    run: confirmAndDiscard,
    text: ({ outcome, branch, root }) =>
      printable(
        outcome === 'restored'
          ? `${branch}: restored (${shortPath(root)})`
          : `${branch}: discarded. To bring it back, run: lmx discard --undo ${shellWord(branch)}`,
      ),
  },
  'worktree.discarded': { text: discardedListing },
  'worktree.fix': {
    text: ({ terminal, outcome, reason }) =>
      printable(`${terminal}: ${outcome}${reason ? `, because ${reason}` : ''}`),
  },
};

import { printable } from '../core/format/text.js';
import type { Result } from '../core/operations/table.js';
import type { CommandSpec, Invocation } from './command-spec.js';
import { confirm, yesFlag } from './confirm.js';

const itemLines = ({ removed }: Result<'prune'>) =>
  removed.map(({ kind, name }) => printable(`  ${name} (${kind === 'workspace' ? 'stopped' : 'exited'})`));

async function confirmAndPrune({ authority, input, flags, call, print }: Invocation<'prune'>) {
  if (flags.yes || input.dryRun) return print(await call(input)).then(() => 0);
  const found = await authority.call('prune', { dryRun: true });
  if (found.removed.length === 0) return print(found).then(() => 0);
  const losesState = found.removed.some(({ kind }) => kind === 'workspace');
  await confirm(
    `Remove ${found.removed.map(({ name }) => name).join(', ')}?${losesState ? ' A removed workspace cannot be restored.' : ''}`,
  );
  const result = await call({ confirmed: found.removed.map(({ name }) => name) });
  await print({ ...result, warnings: [...found.warnings, ...result.warnings] });
  return 0;
}

export const tidyingCommands: { rename: CommandSpec<'rename'>; prune: CommandSpec<'prune'> } = {
  rename: {
    advice: 'A name cannot have spaces.',
    text: (result, { target }) =>
      printable(
        `${target} is now ${'terminal' in result ? result.terminal.address : result.workspace.name}.`,
      ),
  },
  prune: {
    flags: yesFlag,
    run: confirmAndPrune,
    text: (result, { dryRun }) =>
      result.removed.length === 0
        ? 'There is nothing to remove.'
        : [dryRun ? 'Would remove:' : 'Removed:', ...itemLines(result)].join('\n'),
  },
};

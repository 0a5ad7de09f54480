import { LeasemuxError } from '../core/errors.js';
import { printable } from '../core/format/text.js';
import type { OperationName } from '../core/operations/table.js';
import { PERSON } from '../core/types.js';
import type { Invocation } from './command-spec.js';
import { askYesNo, canAsk } from './input.js';

export const yesFlag = { '-y, --yes': 'do not ask for confirmation' };

/** An agent is never asked: the operation decides what it may do. */
export const mustConfirm = async ({
  authority,
  flags,
}: Pick<Invocation<OperationName>, 'authority' | 'flags'>) =>
  !flags.yes && (await authority.actor()) === PERSON;

/** Throws unless the user answers yes. */
export async function confirm(question: string): Promise<void> {
  if (!canAsk())
    throw new LeasemuxError(
      'bad_input',
      'Confirmation is required, but stdin or stderr is not a terminal.',
      'Use --yes to confirm.',
    );
  if (!(await askYesNo(printable(question))))
    throw new LeasemuxError('cancelled', 'Nothing was changed.', 'Answer y, or use --yes to confirm.');
}

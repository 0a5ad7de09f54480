import { type ActionName, actionNames } from '../../core/config/key-table.js';
import { readKeymap } from '../../core/config/keymap.js';
import type { Notice, State } from './model.js';

type Bound = Pick<State, 'keymap'>;

export const actionOf = ({ keymap }: Bound, key: string): ActionName | undefined =>
  actionNames.find((action) => keymap[action].includes(key));

/** The key in force, for a message that names it. */
export const keyFor = ({ keymap }: Bound, action: ActionName): string =>
  keymap[action][0] ?? `(keys.${action} is not set)`;

/** The keymap of the `keys` preference, and what the person should know about it. */
export function boundBy(preference: unknown): Bound & { notice: Notice | null } {
  const { keymap, mistake, taken } = readKeymap(preference);
  if (mistake)
    return {
      keymap,
      notice: { tone: 'error', text: `The default keys are in use. In config.json: ${mistake}` },
    };
  const text = taken
    .filter(({ from }) => keymap[from].length === 0)
    .map(
      ({ key, from, by }) =>
        `${key} is now ${by}, so ${from} has no key: set keys.${from} to one, or to none.`,
    )
    .join(' ');
  return { keymap, notice: text ? { tone: 'info', text } : null };
}

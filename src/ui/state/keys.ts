import { type ActionName, actionNames } from '../../core/config/key-table.js';
import { readKeymap } from '../../core/config/keymap.js';
import type { Notice, State } from './model.js';

type Bindings = Pick<State, 'keymap'>;

export const actionOf = ({ keymap }: Bindings, key: string): ActionName | undefined =>
  actionNames.find((action) => keymap[action].includes(key));

/** The key that is currently bound to an action, for use in messages. */
export const keyFor = ({ keymap }: Bindings, action: ActionName): string =>
  keymap[action][0] ?? `(keys.${action} is not set)`;

/** Reads the `keys` preference. The notice reports an invalid preference, or an action left without a key. */
export function readBindings(preference: unknown): Bindings & { notice: Notice | null } {
  const { keymap, error: mistake, taken } = readKeymap(preference);
  if (mistake)
    return {
      keymap,
      notice: { tone: 'error', text: `The default keys are in use. In config.json: ${mistake}` },
    };
  const text = taken
    .filter(({ from }) => keymap[from].length === 0)
    .map(
      ({ key, from, by }) =>
        `${key} is now bound to ${by}, so ${from} has no key. Set keys.${from} to another key, or to none.`,
    )
    .join(' ');
  return { keymap, notice: text ? { tone: 'info', text } : null };
}

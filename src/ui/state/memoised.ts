import type { State } from './model.js';

/** `derive`, which runs again only when one of the fields that it may read has been replaced. */
export function memoised<Field extends keyof State, Value>(
  fields: readonly Field[],
  derive: (state: Pick<State, NoInfer<Field>>) => Value,
): (state: State) => Value {
  let last: { state: State; value: Value } | undefined;
  return (state) => {
    const known = last;
    if (known && fields.every((field) => known.state[field] === state[field])) return known.value;
    last = { state, value: derive(state) };
    return last.value;
  };
}

import type { State } from './model.js';

/** Caches the result of `derive` until one of the given state fields changes identity. */
export function memoised<Field extends keyof State, Value>(
  fields: readonly Field[],
  derive: (state: Pick<State, NoInfer<Field>>) => Value,
): (state: State) => Value {
  let last: { state: State; value: Value } | undefined;
  return (state) => {
    const cached = last;
    if (cached && fields.every((field) => cached.state[field] === state[field])) return cached.value;
    last = { state, value: derive(state) };
    return last.value;
  };
}

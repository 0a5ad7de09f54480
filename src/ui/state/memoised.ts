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

/** Caches the result of `derive` until any state field but the given ones changes identity. */
export function memoisedIgnoring<Value>(
  ignored: readonly (keyof State)[],
  derive: (state: State) => Value,
): (state: State) => Value {
  let cached: ((state: State) => Value) | undefined;
  const fieldsOf = (state: State) =>
    (Object.keys(state) as (keyof State)[]).filter((field) => !ignored.includes(field));
  return (state) => (cached ??= memoised(fieldsOf(state), derive))(state);
}

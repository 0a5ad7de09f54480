import type { State } from './model.js';

/** The state that is on screen. React draws a new one in a microtask. */
export function createStore(first: State) {
  let state = first;
  const listeners = new Set<() => void>();
  return {
    current: () => state,
    show(next: State): void {
      state = next;
      listeners.forEach((listener) => listener());
    },
    subscribe(listener: () => void): () => void {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

export type Store = ReturnType<typeof createStore>;

import type { State } from './model.js';

/** Holds the state being displayed. React renders each new state in a microtask. */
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

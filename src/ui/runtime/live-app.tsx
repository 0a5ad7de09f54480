import { useSyncExternalStore } from 'react';
import { App } from '../App.js';
import type { State } from '../state/model.js';

/**
 * The app, and a way to give it the next state, which it draws in a microtask. Ink's own `rerender`
 * replaces a context that every Text and Box reads, and so renders them all again.
 */
export function liveApp(first: State, colours: boolean) {
  let state = first;
  let notify: (() => void) | undefined;
  const subscribe = (listener: () => void) => {
    notify = listener;
    return () => (notify = undefined);
  };
  const Live = () => <App state={useSyncExternalStore(subscribe, () => state)} colours={colours} />;
  return {
    element: <Live />,
    show(next: State): void {
      state = next;
      notify?.();
    },
  };
}

export type LiveApp = ReturnType<typeof liveApp>;

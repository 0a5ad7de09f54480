import { type ComponentType, useSyncExternalStore } from 'react';
import type { Area } from '../components/area.js';
import type { State } from '../state/model.js';
import type { Store } from '../state/store.js';

export type StoreAndArea = { store: Store } & Area;
export type PartProps = { state: State } & StoreAndArea;

// Ink lays out and redraws the whole frame whenever a Box renders. The state therefore bypasses the
// boxes through a store, and an update that changes nothing visible stops at the memoised panels.
export function WithState({ part: Part, ...props }: { part: ComponentType<PartProps> } & StoreAndArea) {
  return <Part state={useSyncExternalStore(props.store.subscribe, props.store.current)} {...props} />;
}

// The state of the list and the preview that is not part of a listing: the tab, the colours and loaded data.
import type { Palette } from '../components/palette.js';

/** The outcome of a query. */
export type Loaded<T = unknown> = { value: T; error?: undefined } | { value?: undefined; error: string };

export interface Display {
  /** The title of the preview's chosen tab. A row that does not have this tab shows its first. */
  tab: string;
  /** How far a tab that is read from the top has been scrolled. `key` names the row and the tab. */
  scroll: { key: string; top: number } | null;
  /** By query id, oldest first. */
  loaded: ReadonlyMap<string, Loaded>;
  /** The user's overrides. */
  colours: Partial<Palette>;
}

/** `dropped` lists the ids of results that are no longer worth keeping. */
export type LoadedMessage = { kind: 'loaded'; id: string; result: Loaded; dropped?: string[] };

export const initialDisplay: Display = { tab: '', scroll: null, loaded: new Map(), colours: {} };

export function withLoaded(display: Display, { id, result, dropped = [] }: LoadedMessage): Display {
  const loaded = new Map(display.loaded).set(id, result);
  for (const old of dropped) loaded.delete(old);
  return { ...display, loaded };
}

// The state of the list and the preview that is not part of a listing: the tab, the colours and loaded data.
import { defaultPalette, type Palette, parsePalette } from '../../core/config/colours.js';

/** The outcome of a query. */
export type Loaded<T = unknown> = { value: T; error?: undefined } | { value?: undefined; error: string };

export interface Display {
  /** The title of each view's chosen tab. A row that does not have this tab shows its first. */
  tabs: Readonly<Record<string, string>>;
  /** How far a tab that is read from the top has been scrolled. `key` names the row and the tab. */
  scroll: { key: string; top: number } | null;
  /** By query id. */
  loaded: ReadonlyMap<string, Loaded>;
  palette: Palette;
}

/** `dropped` lists the ids of results that are no longer worth keeping. */
export interface LoadedMessage {
  kind: 'loaded';
  results: (readonly [id: string, result: Loaded])[];
  dropped?: string[];
}

export const initialDisplay: Display = { tabs: {}, scroll: null, loaded: new Map(), palette: defaultPalette };

export const displayWithColours = (preference: string): Display => ({
  ...initialDisplay,
  palette: parsePalette(preference) ?? defaultPalette,
});

export function withLoaded(display: Display, { results, dropped = [] }: LoadedMessage): Display {
  const loaded = new Map([...display.loaded, ...results]);
  for (const old of dropped) loaded.delete(old);
  return { ...display, loaded };
}

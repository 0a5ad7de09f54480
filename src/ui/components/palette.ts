// A style names a role, not a colour. Lines.tsx looks it up in the palette (core/config/colours.ts).
export const ACCENT = 'accent';
export const ACTIVE = 'active';
export const WARNING = 'warning';
export const SUCCESS = 'success';
export const ERROR = 'error';
export const AGENT = 'agent';
export const SELECTION = 'selection';

/** Inverse text stays a bar under NO_COLOR, and takes the theme's background as its colour. */
export const selectionBar = { color: SELECTION, inverse: true, bold: true };

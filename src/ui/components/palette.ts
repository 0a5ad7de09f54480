// A style names a role, not a colour. Lines.tsx looks the role up when it draws.
export const ACCENT = 'accent';
export const ACTIVE = 'active';
export const WARNING = 'warning';
export const SUCCESS = 'success';
export const ERROR = 'error';
export const AGENT = 'agent';
export const SELECTION = 'selection';

/** Only the terminal's own 16 colours, which its theme has chosen to suit its background. */
export const defaultPalette = {
  [ACCENT]: 'blue',
  [ACTIVE]: 'cyan',
  [WARNING]: 'yellow',
  [SUCCESS]: 'green',
  [ERROR]: 'red',
  [AGENT]: 'magenta',
  [SELECTION]: 'blue',
};

export type Palette = typeof defaultPalette;

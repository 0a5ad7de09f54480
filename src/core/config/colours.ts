// The `colors` preference, such as `accent=magenta warning=208`. It is in the core so that `config set` can validate it.
import { textThat } from './validators.js';

/** Only the terminal's own colours, which its theme has chosen to suit its background. */
export const defaultPalette = {
  accent: 'blue',
  selection: 'blue',
  active: 'cyan',
  warning: 'yellow',
  success: 'green',
  error: 'red',
  agent: 'magenta',
};

/** Each role's colour, as Ink names it. An empty name is the terminal's text colour. */
export type Palette = typeof defaultPalette;

function parseColour(text: string): string | undefined {
  const [, bright, hue] = /^(bright-)?(black|red|green|yellow|blue|magenta|cyan|white)$/.exec(text) ?? [];
  if (hue) return bright ? `${hue}Bright` : hue;
  if (/^\d{1,3}$/.test(text) && Number(text) < 256) return `ansi256(${Number(text)})`;
  if (/^#[\da-f]{6}$/.test(text)) return text;
  return text === 'default' ? '' : undefined;
}

/** The palette with the preference's overrides. Undefined if the preference is invalid. */
export function parsePalette(preference: string): Palette | undefined {
  const palette = { ...defaultPalette };
  for (const pair of preference.toLowerCase().match(/[^\s,]+/g) ?? []) {
    const [, role = '', given = ''] = /^(\w+)=(.+)$/.exec(pair) ?? [];
    const colour = parseColour(given);
    if (!Object.hasOwn(palette, role) || colour === undefined) return undefined;
    palette[role as keyof Palette] = colour;
  }
  return palette;
}

export const colourOverrides = textThat(
  `a list such as "accent=magenta warning=208". The roles are ${Object.keys(defaultPalette).join(', ')}. A colour is a name such as red or bright-red, a number from 0 to 255, #rrggbb, or default`,
  (text) => parsePalette(text) !== undefined,
);

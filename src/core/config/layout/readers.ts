// Readers for tmuxp and tmuxinator files, which must work unmodified, so an unknown key is only a warning. The readers
// of single values also serve our own schemas.
import { didYouMean } from '../../format/suggest.js';
import * as validators from '../validators.js';
import {
  entriesOf,
  type Fields,
  mappingSchema,
  named,
  type Path,
  type Reader,
  refined,
  scalar,
  withSchema,
} from '../yaml-reader.js';

/** Whether a value is any spelling of null in YAML or JSON. */
export const isNull = (value: unknown) =>
  value === undefined || value === null || (typeof value === 'string' && /^(|~|null|Null|NULL)$/.test(value));

export const word = scalar(validators.word);
export const toggle = scalar(validators.toggle);
export const count = scalar(validators.count);

// A block scalar ends in a line break, which would press Enter a second time.
export const commandText = refined(
  scalar(
    validators.textThat(
      'a command as text, without control characters. Quote one that holds ": "',
      (text) => !/(?![\t\n])\p{Cc}/u.test(text),
    ),
  ),
  (text) => text.replace(/(?<!\n)\n+$/, ''),
);

export const variableName = validators.textThat("a variable's name: letters, digits and _", (text) =>
  /^[A-Za-z_]\w*$/.test(text),
);
export const variables = named(word, variableName);

const ignored = (path: Path, why: string) => `${path.join('.')} is ignored${why}`;

/** Like `fields`, but warns about unknown keys. `unsupported` gives the reason for each key that we ignore on purpose. */
export function looseFields<Readers extends Record<string, Reader<unknown>>>(
  warnings: string[],
  readers: Readers,
  unsupported: Readonly<Record<string, string>> = {},
): Reader<Fields<Readers>> {
  return withSchema(mappingSchema(readers), (value, path) => {
    const known = Object.keys(readers);
    const read = entriesOf(value, path).flatMap(([key, one]) => {
      // A bare ~ is YAML's null, but as a directory it must mean the home directory.
      const isHome = one === '~' && /(directory|root)$/.test(key);
      if ((isNull(one) && !isHome) || /^(x-|\.)/.test(key)) return [];
      const reader = known.includes(key) ? readers[key] : undefined;
      if (reader) return [[key, reader(one, [...path, key])]];
      const why = Object.hasOwn(unsupported, key) ? `: ${unsupported[key]}.` : `. ${didYouMean(key, known)}`;
      warnings.push(ignored([...path, key], why).trim());
      return [];
    });
    return Object.fromEntries(read) as Fields<Readers>;
  });
}

// tmux applies these to the whole server regardless of the target, and accepts any unique prefix of a name.
const serverOptions =
  `backspace buffer-limit codepoint-widths command-alias copy-command default-client-command
  default-terminal editor escape-time exit-empty exit-unattached extended-keys extended-keys-format focus-events
  get-clipboard history-file input-buffer-size message-limit prefix-timeout prompt-history-limit set-clipboard
  terminal-features terminal-overrides user-keys variation-selector-always-wide`.split(/\s+/);

function reasonToIgnore(option: string): string | null {
  const name = /^(@?[\w.-]+)(\[\d+\])?$/.exec(option)?.[1];
  if (!name) return 'it is not the name of an option';
  if (name !== 'prefix' && serverOptions.some((one) => one.startsWith(name)))
    return 'it would change the whole tmux server';
  return name.startsWith('@lmx_') || name.startsWith('destroy-') ? 'leasemux needs to set it itself' : null;
}

export function tmuxOptions(warnings: string[]): Reader<Map<string, string>> {
  return refined(named(word), (options, path) => {
    const allowed = [...options].flatMap(([name, value]): [string, string][] => {
      const reason = reasonToIgnore(name);
      if (reason) warnings.push(ignored([...path, name], `: ${reason}.`));
      return reason
        ? []
        : [[name, value.replace(/^(true|yes|on)$/i, 'on').replace(/^(false|no|off)$/i, 'off')]];
    });
    return new Map(allowed);
  });
}

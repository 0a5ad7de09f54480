import { join } from 'node:path';
import { LeasemuxError, messageOf } from '../errors.js';
import { type Validator, textThat, timeToLive, toggle, word } from './validators.js';
import type { Paths } from '../system/environment.js';
import { readUserText } from './user-text.js';

const duration = textThat(timeToLive.expected, (text) => timeToLive.parse(text) !== undefined);
const tmuxKey = textThat('a key such as G, C-g or F5, or none', (text) =>
  /^(none|([CMS]-)*([A-Za-z0-9!$%&*+./:<=>?@^_|-]|F[1-9]|F1[0-2]|Space|Tab|Enter|BSpace|Home|End))$/.test(
    text,
  ),
);

// A mistake in it must stop no command. The TUI and `config set` check it, with keymap.ts.
const asWritten: Validator<unknown> = { expected: 'an object', parse: (given) => given };

const preference = <T>(kind: Validator<T>, fallback: T, about: string) => ({ ...kind, fallback, about });

export const preferenceTable = {
  takeover_key: preference(
    tmuxKey,
    'G',
    'After the tmux prefix, takes a pane and gives it back. `none` binds nothing.',
  ),
  lease_ttl: preference(duration, '5m', "How long an agent's lease lasts after its last write."),
  journal_excerpts: preference(toggle, false, 'Keep the start of each sent text in the journal.'),
  agent_profile: preference(word, '', 'The profile that bounds every terminal of every agent.'),
  agents_may_answer: preference(toggle, false, "Let an agent answer another agent's dialog with keys."),
  shell_state: preference(
    toggle,
    true,
    "Save launched shells' directory, variables and functions, for fork and restore.",
  ),
  bell: preference(toggle, true, 'Ring the bell when something needs you.'),
  mouse: preference(toggle, true, 'Select and scroll with the mouse in the TUI.'),
  keys: preference(asWritten, {}, "The TUI's keys, by action. Set one with `lmx config set keys.send S`."),
  notify_command: preference(
    word,
    '',
    'A shell line that is run for each notification, with the event as JSON on stdin.',
  ),
};

export type PreferenceName = keyof typeof preferenceTable;
export type Preferences = { [Name in PreferenceName]: (typeof preferenceTable)[Name]['fallback'] };

export const preferenceNames = Object.keys(preferenceTable) as PreferenceName[];
export const preferencesPath = (paths: Paths) => join(paths.config, 'config.json');

/** The file as it stands, with any keys that another release wrote. */
export function readStoredPreferences(paths: Paths): Record<string, unknown> {
  const path = preferencesPath(paths);
  const text = readUserText(path)?.trim() || '{}';
  try {
    const stored: unknown = JSON.parse(text);
    if (typeof stored === 'object' && stored !== null && !Array.isArray(stored)) return { ...stored };
    throw new Error('expected an object');
  } catch (error) {
    throw new LeasemuxError(
      'config_invalid',
      `${path} is not valid JSON: ${messageOf(error)}.`,
      'Correct it, or delete it to get the defaults.',
    );
  }
}

/** Reads without `conf`, which costs more to load than most commands take. */
export function readPreferences(paths: Paths): Preferences {
  const stored = readStoredPreferences(paths);
  const entries = preferenceNames.map((name) => {
    const { fallback, expected } = preferenceTable[name];
    const value =
      stored[name] === undefined || stored[name] === null
        ? fallback
        : preferenceTable[name].parse(stored[name]);
    if (value !== undefined) return [name, value];
    throw new LeasemuxError(
      'config_invalid',
      `${preferencesPath(paths)}: ${name} must be ${expected}.`,
      `Run: lmx config unset ${name}`,
    );
  });
  return Object.fromEntries(entries) as Preferences;
}

import { join } from 'node:path';
import { LeasemuxError, messageOf } from '../errors.js';
import type { Paths } from '../system/environment.js';
import { colourOverrides } from './colours.js';
import { readUserText } from './user-text.js';
import { textThat, timeToLive, toggle, type Validator, word } from './validators.js';

const duration = textThat(timeToLive.expected, (text) => timeToLive.parse(text) !== undefined);
const tmuxKey = textThat('a key such as G, C-g or F5, or none', (text) =>
  /^(none|([CMS]-)*([A-Za-z0-9!$%&*+./:<=>?@^_|-]|F[1-9]|F1[0-2]|Space|Tab|Enter|BSpace|Home|End))$/.test(
    text,
  ),
);

const visibleFolder = textThat(
  'a folder that starts with / or ~/ and is not hidden',
  (text) => text === '' || (/^(\/|~\/|~$)/.test(text) && !/\/\.|\0/.test(text)),
);

// An invalid key binding must not block other commands. The TUI and `config set` validate it with keymap.ts.
const unvalidated: Validator<unknown> = {
  expected: 'an object',
  json: { type: 'object' },
  parse: (given) => given,
};

const preference = <T>(validator: Validator<T>, fallback: T, about: string) => ({
  ...validator,
  fallback,
  about,
});

export const preferenceTable = {
  takeover_key: preference(
    tmuxKey,
    'G',
    'The key, pressed after the tmux prefix, that takes a pane from an agent and gives it back. `none` disables it.',
  ),
  lease_ttl: preference(duration, '5m', "How long an agent's lease lasts after its last write."),
  journal_excerpts: preference(toggle, false, 'Record the beginning of each sent text in the journal.'),
  agent_profile: preference(word, '', 'The profile that restricts all terminals of all agents.'),
  agents_may_answer: preference(toggle, false, "Let an agent send keys to answer another agent's dialog."),
  shell_state: preference(
    toggle,
    true,
    'Save the directory, variables and functions of launched shells, for fork and restore.',
  ),
  worktree_dir: preference(
    visibleFolder,
    '',
    'The folder for new worktrees. By default they go beside the main checkout.',
  ),
  bell: preference(toggle, true, 'Ring the terminal bell when something needs your attention.'),
  desktop_notifications: preference(
    toggle,
    true,
    'Show notifications on the desktop, with notify-send, terminal-notifier or osascript.',
  ),
  watcher: preference(
    toggle,
    true,
    'While there are agents, run a background process that records events, notifies and delivers queued prompts.',
  ),
  auto_check: preference(toggle, false, "Run the project's check when an agent in a worktree ends a turn."),
  mouse: preference(toggle, true, 'Select and scroll with the mouse in the TUI.'),
  colors: preference(
    colourOverrides,
    '',
    "Overrides for the TUI's colour roles, such as `accent=magenta warning=208`.",
  ),
  keys: preference(
    unvalidated,
    {},
    'Key bindings for the TUI, by action. Set one with `lmx config set keys.send S`.',
  ),
  notify_command: preference(
    word,
    '',
    'A shell command to run for each notification, with the event as JSON on stdin.',
  ),
};

export type PreferenceName = keyof typeof preferenceTable;
export type Preferences = { [Name in PreferenceName]: (typeof preferenceTable)[Name]['fallback'] };

export const preferenceNames = Object.keys(preferenceTable) as PreferenceName[];
export const preferencesPath = (paths: Paths) => join(paths.config, 'config.json');

/** The file's unvalidated content, including keys written by other versions. */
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
      'Fix the file, or delete it to use the defaults.',
    );
  }
}

/** Does not use `conf`, which takes longer to load than most commands take to run. */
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

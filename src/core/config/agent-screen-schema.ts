// The keys of an agent definition that describe its screen.
import * as validators from './validators.js';
import { about, fields, refined, requiredKey, scalar } from './yaml-reader.js';

const regionNames = ['title', 'screen', 'dialog', 'above', 'box', 'draft', 'below'] as const;
const ruleStatuses = ['starting', 'working', 'blocked', 'idle', 'error'] as const;

function isPattern(source: string): boolean {
  try {
    new RegExp(source, 'mu');
    return source !== '';
  } catch {
    return false;
  }
}

const name = scalar(validators.name);
export const pattern = scalar(validators.textThat('a JavaScript regular expression', isPattern));

const matcherFields = {
  region: about(
    'Where to search, ignoring blank lines. `title` and `screen` (the default) always exist. `above`, `box`, `draft` and `below` exist only while the input box is visible, and `dialog` (the whole screen) only while it is not.',
    scalar(validators.oneOf(...regionNames)),
  ),
  from: about(
    'Search only from the last line that matches this regular expression. If no line does, there is no match.',
    pattern,
  ),
  lines: about('Search only this many lines at the end of the region.', scalar(validators.count)),
  styled: about(
    'Keep the ANSI colour codes in the text that `match` is tested on.',
    scalar(validators.toggle),
  ),
  match: about(
    'Required. A JavaScript regular expression, with the flags `m` and `u`. Lines have no trailing spaces.',
    pattern,
  ),
};

export const matcher = refined(fields(matcherFields), (given, path) => ({
  ...given,
  region: given.region ?? 'screen',
  match: requiredKey(given.match, path, 'match'),
}));

export const statusRule = refined(
  fields({
    ...matcherFields,
    name: about(
      "The rule's name, which `lmx status` shows as evidence. Defaults to its position in the file.",
      name,
    ),
    status: about(
      "Required. The agent's status when the rule matches.",
      scalar(validators.oneOf(...ruleStatuses)),
    ),
    unless: about('Skip the rule if this matches too.', matcher),
    needs_quiet: about(
      'For an `idle` rule: set to true if a running turn can look the same. The turn then ends only once the region has stopped changing.',
      scalar(validators.toggle),
    ),
    startup_arg: about(
      'Apply the rule only in the first two minutes of an agent that has an argument matching this regular expression.',
      pattern,
    ),
    needs_turn: about(
      'Set to true if the agent also shows this between turns. It then counts only once a turn has begun.',
      scalar(validators.toggle),
    ),
  }),
  (given, path) => ({
    ...given,
    name: given.name ?? path.join('.'),
    status: requiredKey(given.status, path, 'status'),
    region: given.region ?? 'screen',
    match: requiredKey(given.match, path, 'match'),
  }),
);

export const inputBox = refined(
  fields({
    top: about(
      'Required. A regular expression that starts matching on the line above the input text. The last match on the screen is used.',
      pattern,
    ),
    bottom: about(
      'Required. A regular expression that starts matching on the line below the input text. The first match after `top` is used.',
      pattern,
    ),
    margin: about(
      'A regular expression for what to remove from each line to leave the draft, such as prompt marks and borders.',
      pattern,
    ),
    placeholder: about(
      'A regular expression for the whole text of an empty box, with single spaces. Faint text always counts as a placeholder.',
      pattern,
    ),
    needs_cursor: about(
      'Set to true if the box stays drawn under dialogs. It then counts only while the cursor is visible and not above it.',
      scalar(validators.toggle),
    ),
  }),
  ({ top, bottom, ...rest }, path) => ({
    ...rest,
    top: requiredKey(top, path, 'top'),
    bottom: requiredKey(bottom, path, 'bottom'),
  }),
);

import type { regionNames, ruleStatuses } from '../config/agent-schema.js';

/**
 * How to read one agent's screen, as plain data. Every pattern is a JavaScript regular expression with the
 * flags `m` and `u`, so `^` and `$` match at the start and end of a line. Lines have no trailing spaces.
 */
export interface AgentRules {
  /** The first rule that matches gives the status. */
  status: StatusRule[];
  inputBox?: InputBoxRules;
  /** Matches while a prompt waits for the running turn to end. */
  queued?: Matcher;
}

export type RuleStatus = (typeof ruleStatuses)[number];

/**
 * `title` and `screen` always exist. `above`, `box`, `draft` and `below` exist only while the input box is
 * visible, and `dialog` (the whole screen) only while it is not. Blank lines are ignored.
 */
export type RegionName = (typeof regionNames)[number];

/** A pattern to search for in a region. */
export interface Matcher {
  region: RegionName;
  /** Search only from the last line that matches this. Without such a line nothing matches. */
  from?: string;
  /** Search only this many lines at the end. */
  lines?: number;
  /** Keep the colour codes in the text that `match` is tested on. */
  styled?: boolean;
  match: string;
}

export interface StatusRule extends Matcher {
  name: string;
  status: RuleStatus;
  unless?: Matcher;
  /** The agent also shows this between turns, so it cannot prove that one has begun. */
  needsTurn?: boolean;
}

/** The box is the lines between the last `top` on the screen and the next `bottom`. */
export interface InputBoxRules {
  /** The match starts on the line above the text, and may span the following lines. */
  top: string;
  /** The match starts on the line below the text. */
  bottom: string;
  /** What to remove from each line to leave the draft: prompt marks, indents, borders. */
  margin?: string;
  /** The whole text of an empty box, with single spaces. Faint text always counts as a placeholder. */
  placeholder?: string;
  /** The box stays drawn under dialogs, so it counts only while the cursor is visible and is not above it. */
  needsCursor?: boolean;
}

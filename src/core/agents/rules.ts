import type { regionNames, ruleStatuses } from '../config/agent-schema.js';

/**
 * How to read one agent's screen, as plain data. Every pattern is a JavaScript regular expression with the
 * flags `m` and `u`, so `^` and `$` stand for the ends of a line. Lines have no trailing spaces.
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
 * `title` and `screen` are always there. `above`, `box`, `draft` and `below` are there only while the input
 * box shows, and `dialog`, which is the whole screen, only while it does not. A region has no blank lines.
 */
export type RegionName = (typeof regionNames)[number];

/** Something to look for in a region. */
export interface Matcher {
  region: RegionName;
  /** Look only from the last line that matches this. Without such a line nothing matches. */
  from?: string;
  /** Look only at this many lines from the end. */
  lines?: number;
  /** Leave the colour codes in the text that `match` sees. */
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
  /** Starts on the line above the text, and may reach into the lines after it. */
  top: string;
  /** Starts on the line below the text. */
  bottom: string;
  /** What to take off each line to leave the draft: prompt marks, indents, borders. */
  margin?: string;
  /** All that an empty box says, with single spaces. Faint text is a placeholder in any case. */
  placeholder?: string;
  /** The box stays drawn under dialogs, so it counts only while the cursor shows and is not above it. */
  needsCursor?: boolean;
}

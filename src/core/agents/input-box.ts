import { type Frame, textOf } from './frame.js';
import { findMatch, regionsOf } from './regions.js';
import type { AgentRules } from './rules.js';

/**
 * The visible part of the draft, with a line break wherever it wraps. Returns '' for an empty box or a
 * placeholder, and null if no input box is visible.
 */
export function readInputBox(rules: AgentRules, frame: Frame): string | null {
  const { draft } = regionsOf(rules, frame);
  return draft ? textOf(draft) : null;
}

export function showsQueued(rules: AgentRules, frame: Frame): boolean {
  return rules.queued !== undefined && findMatch(rules.queued, regionsOf(rules, frame)) !== null;
}

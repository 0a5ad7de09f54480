import type { Frame } from './frame.js';
import { findMatch, regionsOf } from './regions.js';
import type { AgentRules, RuleStatus } from './rules.js';

export interface Evidence {
  rule: string;
  region: string;
  text: string;
}

export interface Classification {
  status: RuleStatus | 'unknown';
  evidence: Evidence[];
  /** The status applies only during a turn. Between turns the agent is idle. */
  needsTurn?: boolean;
}

export function classify(rules: AgentRules, frame: Frame): Classification {
  const regions = regionsOf(rules, frame);
  for (const rule of rules.status ?? []) {
    const found = findMatch(rule, regions);
    if (found === null || (rule.unless && findMatch(rule.unless, regions) !== null)) continue;
    const text = found.replace(/\s+/g, ' ').trim();
    const { name, status, region, needs_turn: needsTurn } = rule;
    return { status, evidence: [{ rule: name, region, text }], needsTurn };
  }
  return { status: 'unknown', evidence: [] };
}

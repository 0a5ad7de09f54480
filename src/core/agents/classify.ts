import { type Frame, textOf } from './frame.js';
import { findMatch, regionsOf } from './regions.js';
import type { AgentRules, RuleStatus, StatusRule } from './rules.js';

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
  /** The status applies only once this text has stopped changing. */
  mustSettle?: string;
}

function applies({ startup_arg: pattern }: StatusRule, startupArgs: readonly string[]): boolean {
  return pattern === undefined || startupArgs.some((arg) => new RegExp(pattern, 'mu').test(arg));
}

/** `startupArgs` are the agent's arguments, if it has only just started. */
export function classify(
  rules: AgentRules,
  frame: Frame,
  startupArgs: readonly string[] = [],
): Classification {
  const regions = regionsOf(rules, frame);
  for (const rule of rules.status ?? []) {
    const found = applies(rule, startupArgs) ? findMatch(rule, regions) : null;
    if (found === null || (rule.unless && findMatch(rule.unless, regions) !== null)) continue;
    const text = found.replace(/\s+/g, ' ').trim();
    const { name, status, region, needs_turn: needsTurn } = rule;
    const mustSettle = rule.needs_quiet ? textOf(regions[region] ?? []) : undefined;
    return { status, evidence: [{ rule: name, region, text }], needsTurn, mustSettle };
  }
  return { status: 'unknown', evidence: [] };
}

import type { Frame } from './frame.js';
import { findSign, regionsOf } from './regions.js';
import type { AgentRules, RuleStatus } from './rules.js';

export interface Evidence {
  rule: string;
  region: string;
  text: string;
}

export interface Classification {
  status: RuleStatus | 'unknown';
  evidence: Evidence[];
}

export function classify(rules: AgentRules, frame: Frame): Classification {
  const regions = regionsOf(rules, frame);
  for (const rule of rules.status) {
    const found = findSign(rule, regions);
    if (found === null || (rule.unless && findSign(rule.unless, regions) !== null)) continue;
    const text = found.replace(/\s+/g, ' ').trim();
    return { status: rule.status, evidence: [{ rule: rule.name, region: rule.region, text }] };
  }
  return { status: 'unknown', evidence: [] };
}

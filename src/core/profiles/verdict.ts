import type { Call } from '../context.js';
import type { Profile } from '../store/profile-format.js';
import { type Finding, hasRules, judgeArgv, judgeLine } from './commands/check.js';
import { consultPolicies, type PolicyRequest } from './policy.js';

/** A line for a shell, a program's argv, or input whose effect nobody can tell, with the reason. */
export type Submission = { line: string; shell: string } | { argv: readonly string[] } | { opaque: string };

export function judgesCommands({ layers }: Profile): boolean {
  return hasRules(layers.map(({ commands }) => commands)) || layers.some(({ policy }) => policy.length > 0);
}

/** Every objection, denials first. The gate and `profile explain` both ask here. */
export async function objectionsTo(
  call: Call,
  profile: Profile,
  submission: Submission,
  request: PolicyRequest,
): Promise<Finding[]> {
  const rules = profile.layers.map(({ commands }) => commands);
  const byRules: Finding[] =
    'opaque' in submission
      ? [
          {
            verdict: 'ask',
            cause: 'unjudgeable',
            rule: null,
            reason: submission.opaque,
            command: request.command,
            layer: 0,
          },
        ]
      : await ('argv' in submission
          ? judgeArgv(submission.argv, rules)
          : judgeLine(submission.line, rules, submission.shell));
  if (byRules[0]?.verdict === 'deny') return byRules;
  const all = [...byRules, ...(await consultPolicies(call, profile, request))];
  return all.toSorted((a, b) => Number(b.verdict === 'deny') - Number(a.verdict === 'deny'));
}

export function ruleLabel({ rule, cause }: Finding): string {
  return rule ?? (cause === 'not_listed' ? 'not on the allow list' : 'cannot be judged');
}

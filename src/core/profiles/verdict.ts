import type { Call } from '../context.js';
import type { Profile } from '../store/profile-format.js';
import { type Violation, hasRules, checkArgv, checkLine } from './commands/check.js';
import { runPolicyScripts, type PolicyRequest } from './policy.js';

/** What to check: a shell line, a program's argv, or input that cannot be analysed (`opaque` says why). */
export type Submission = { line: string; shell: string } | { argv: readonly string[] } | { opaque: string };

export function checksCommands({ layers }: Profile): boolean {
  return hasRules(layers.map(({ commands }) => commands)) || layers.some(({ policy }) => policy.length > 0);
}

/** Returns every violation, denials first. Used by both the gate and `profile explain`. */
export async function findViolations(
  call: Call,
  profile: Profile,
  submission: Submission,
  request: PolicyRequest,
): Promise<Violation[]> {
  const rules = profile.layers.map(({ commands }) => commands);
  const byRules: Violation[] =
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
          ? checkArgv(submission.argv, rules)
          : checkLine(submission.line, rules, submission.shell));
  if (byRules[0]?.verdict === 'deny') return byRules;
  const all = [...byRules, ...(await runPolicyScripts(call, profile, request))];
  return all.toSorted((a, b) => Number(b.verdict === 'deny') - Number(a.verdict === 'deny'));
}

export function ruleLabel({ rule, cause }: Violation): string {
  return rule ?? (cause === 'not_listed' ? 'not on the allow list' : 'cannot be judged');
}

import type { Call } from '../../context.js';
import { isAgent } from '../../leases/lease-state.js';
import { profileCatalogue } from '../../profiles/catalogue.js';
import { ceilingNames } from '../../profiles/ceiling.js';
import { describeProfile, outlineProfile } from '../../profiles/describe.js';
import { reviewProfiles } from '../../profiles/review.js';
import { findViolations, ruleLabel } from '../../profiles/verdict.js';
import { profileWarnings } from '../../profiles/warnings.js';
import { rootFor } from '../../workspaces/root.js';

export async function list(call: Call) {
  const root = rootFor(call);
  const catalogue = await profileCatalogue(call, root);
  return {
    profiles: catalogue.names.map((name) => ({ name, ...outlineProfile(catalogue.resolve([name])) })),
    warnings: await reviewProfiles(call, root),
  };
}

export interface Explanation {
  profile: ReturnType<typeof describeProfile>;
  verdict?: 'allow' | 'ask' | 'deny';
  rule?: string | null;
  reason?: string;
  warnings: string[];
}

/** Describes the profile as it applies to an agent, which includes the `agent_profile` preference. */
export async function explain(
  call: Call,
  { name, command }: { name: string; command?: string },
): Promise<Explanation> {
  const root = rootFor(call);
  const actor = isAgent(call.actor) ? call.actor : 'agent';
  const profile = (await profileCatalogue(call, root)).resolve([name, ...ceilingNames({ ...call, actor })]);
  const described = describeProfile(profile, !isAgent(call.actor));
  const warnings = await profileWarnings(profile);
  if (command === undefined) return { profile: described, warnings };
  const request = {
    actor,
    action: 'explain' as const,
    terminal: '',
    workspace: root,
    cwd: call.cwd,
    command,
  };
  const [finding] = await findViolations(call, profile, { line: command, shell: 'bash' }, request);
  return {
    verdict: finding?.verdict ?? 'allow',
    rule: finding ? ruleLabel(finding) : null,
    reason: finding?.reason,
    profile: described,
    warnings,
  };
}

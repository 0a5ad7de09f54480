import type { Call } from '../../context.js';
import { isAgent } from '../../leases/lease-state.js';
import { profileCatalogue } from '../../profiles/catalogue.js';
import { ceilingNames } from '../../profiles/ceiling.js';
import { confinementOf, confines, limitsOf } from '../../profiles/profile.js';
import { reviewProfiles } from '../../profiles/review.js';
import { summarise } from '../../profiles/sandbox/confinement.js';
import { patternText } from '../../profiles/sandbox/patterns.js';
import { findViolations, ruleLabel } from '../../profiles/verdict.js';
import { profileWarnings } from '../../profiles/warnings.js';
import type { Profile } from '../../store/profile-format.js';
import { rootFor } from '../../workspaces/root.js';

function outline(profile: Profile) {
  const { mode, network } = summarise(confinementOf(profile));
  return {
    sandbox: mode,
    network,
    sandboxed: confines(profile),
    from: profile.layers.map(({ name, source }) => `${name} (${source})`),
  };
}

export async function list(call: Call) {
  const root = rootFor(call);
  const catalogue = await profileCatalogue(call, root);
  return {
    profiles: catalogue.names.map((name) => ({ name, ...outline(catalogue.resolve([name])) })),
    warnings: await reviewProfiles(call, root),
  };
}

function details(profile: Profile, showsReasons: boolean) {
  const { layers } = profile;
  const { hideVariables, maxProcesses } = summarise(confinementOf(profile));
  const reasons = showsReasons ? layers.flatMap(({ hideReasons }) => hideReasons) : [];
  const finite = (limit: number) => (Number.isFinite(limit) ? limit : null);
  const { timeoutMs, maxLines, maxBytes } = limitsOf(profile);
  return {
    ...outline(profile),
    mounts: layers.flatMap(({ sandbox }) => sandbox.mounts),
    hide: layers
      .flatMap(({ sandbox }) => sandbox.hide)
      .map((path) => ({ path, reason: reasons.find((one) => one.path === path)?.reason })),
    show: layers.flatMap(({ sandbox }) => [
      ...sandbox.show,
      ...(sandbox.showPatterns ?? []).map(patternText),
    ]),
    hideVariables,
    env: layers.flatMap(({ env }) =>
      env.map(([name, value]) => (typeof value === 'string' ? name : `${name} (from ${value.from})`)),
    ),
    /** A command must be on each of these lists. */
    allow: layers.flatMap(({ commands }) =>
      commands.allow ? [commands.allow.map(({ command }) => command)] : [],
    ),
    ask: layers.flatMap(({ commands }) => commands.ask.map(({ command }) => command)),
    deny: layers.flatMap(({ commands }) => commands.deny.map(({ command }) => command)),
    policy: layers.flatMap(({ policy }) => policy),
    limits: {
      timeoutMs: finite(timeoutMs),
      maxLines: finite(maxLines),
      maxBytes: finite(maxBytes),
      maxProcesses,
    },
  };
}

export interface Explanation {
  profile: ReturnType<typeof details>;
  verdict?: 'allow' | 'ask' | 'deny';
  rule?: string | null;
  reason?: string;
  warnings: string[];
}

/** The profile as an agent would get it: under the `agent_profile` preference. */
export async function explain(
  call: Call,
  { name, command }: { name: string; command?: string },
): Promise<Explanation> {
  const root = rootFor(call);
  const actor = isAgent(call.actor) ? call.actor : 'agent';
  const profile = (await profileCatalogue(call, root)).resolve([name, ...ceilingNames({ ...call, actor })]);
  const described = details(profile, !isAgent(call.actor));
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

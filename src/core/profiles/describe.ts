// Profiles as `profile ls` and `profile explain` report them.
import type { Profile } from '../store/profile-format.js';
import { networkAccessOf } from './network/host-list.js';
import { confinementOf, confines, limitsOf } from './profile.js';
import { summarise } from './sandbox/confinement.js';
import { patternText } from './sandbox/patterns.js';

export function outlineProfile(profile: Profile) {
  const { mode, network } = summarise(confinementOf(profile));
  const access = networkAccessOf(confinementOf(profile).layers);
  return {
    sandbox: mode,
    /** True only if it has all of the network. */
    network,
    /** A host must pass every one of these lists. */
    ...(Array.isArray(access) && { hosts: access }),
    sandboxed: confines(profile),
    from: profile.layers.map(({ name, source }) => `${name} (${source})`),
  };
}

export function describeProfile(profile: Profile, showsReasons: boolean) {
  const { layers } = profile;
  const { hideVariables, maxProcesses } = summarise(confinementOf(profile));
  const reasons = showsReasons ? layers.flatMap(({ hideReasons }) => hideReasons) : [];
  const finite = (limit: number) => (Number.isFinite(limit) ? limit : null);
  const { timeoutMs, maxLines, maxBytes } = limitsOf(profile);
  return {
    ...outlineProfile(profile),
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
    /** A command must match every one of these lists. */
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

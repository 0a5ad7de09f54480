import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { ceilingNames } from '../profiles/ceiling.js';
import { combine, confines, namesOf } from '../profiles/profile.js';
import type { Profile } from '../store/profile-format.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { enforcedProfile } from '../terminals/sandboxed.js';
import type { WorkspaceHandle } from '../workspaces/inventory.js';

/** Combines the terminal's own profiles with the caller's ceiling. `sandbox` affects only the terminal's own. */
export async function planProfile(
  call: Call,
  root: string,
  ownNames: readonly string[],
  sandbox?: 'none' | 'linux_bwrap',
): Promise<Profile | undefined> {
  const ceiling = ceilingNames(call);
  const callersOwn = call.scope?.sandboxed?.profile;
  if (ownNames.length + ceiling.length === 0 && sandbox !== 'linux_bwrap') return callersOwn;
  const { profileCatalogue } = await import('../profiles/catalogue.js');
  const catalogue = await profileCatalogue(call, root);
  const own = catalogue.resolve(ownNames);
  const unconfined = catalogue.resolve(['full-access']).layers[0]?.sandbox;
  // A project file must not be able to lift the sandbox of a profile that the user defined.
  const lifted = own.layers.map((layer) =>
    sandbox === 'none' && unconfined && layer.source !== 'user' ? { ...layer, sandbox: unconfined } : layer,
  );
  const added = sandbox === 'linux_bwrap' && !confines(own) ? ['workspace-write'] : [];
  return combine({ ...own, layers: lifted }, catalogue.resolve([...added, ...ceiling]), callersOwn);
}

export function profileInUse(what: string, terminals: readonly TerminalHandle[]): LeasemuxError {
  return new LeasemuxError(
    'profile_in_use',
    `${what} cannot change: a terminal keeps the profile that it was launched with.`,
    `Close these first: ${terminals.map(({ address }) => address).join(', ')}`,
  );
}

/** The open terminals that agents have launched. */
export function agentsTerminals(workspaces: readonly WorkspaceHandle[]): TerminalHandle[] {
  return workspaces
    .flatMap(({ terminals }) => terminals)
    .filter(({ record, exited }) => record?.ceiling !== undefined && !exited);
}

export function checkProfileUnchanged(
  call: Call,
  workspaces: readonly WorkspaceHandle[],
  planned: { profile?: Profile; ceiling?: string[] },
  running?: TerminalHandle,
): void {
  const current = ceilingNames(call).join();
  const differing = agentsTerminals(workspaces).filter(
    ({ record }) => record?.owner === call.actor && record.ceiling?.join() !== current,
  );
  if (differing.length > 0) throw profileInUse(`The profile of ${call.actor}`, differing);
  if ((planned.ceiling ?? []).join() !== current) {
    throw new LeasemuxError(
      'profile_in_use',
      'The agent_profile preference changed during the launch.',
      'Launch it again.',
    );
  }
  const missing = namesOf(planned.profile).filter(
    (name) => !namesOf(running?.record?.profile).includes(name),
  );
  if (running && (missing.length > 0 || (confines(planned.profile) && !confines(enforcedProfile(running))))) {
    throw profileInUse(`The profile of ${running.address}`, [running]);
  }
}

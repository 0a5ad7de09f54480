import { type AuthorityOptions, createPersonalAuthority } from '../core/operations/authority.js';

export async function runTui({ host: only, ...local }: AuthorityOptions): Promise<number> {
  const authority = createPersonalAuthority(local);
  const names =
    only === undefined ? (await authority.call('host.ls', {})).hosts.map(({ name }) => name) : [only];
  const hosts = new Map(names.map((host) => [host, createPersonalAuthority({ host })]));
  // Ink and its colours take CI, if it is set when they load, to mean that nobody is watching.
  const { CI, CONTINUOUS_INTEGRATION } = process.env;
  delete process.env.CI;
  delete process.env.CONTINUOUS_INTEGRATION;
  const { showTui } = await import('../ui/main.js');
  Object.assign(process.env, CI && { CI }, CONTINUOUS_INTEGRATION && { CONTINUOUS_INTEGRATION });
  const status = await showTui(authority, hosts);
  await Promise.all([authority, ...hosts.values()].map((one) => one.close()));
  // A refresh may still be waiting for a server that does not answer.
  return process.exit(status);
}

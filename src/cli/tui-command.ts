import { type AuthorityOptions, createUserAuthority } from '../core/operations/authority.js';
import { surviveHangUp } from './hang-up.js';

/**
 * A popup has no pane to identify its tmux client by, so record the client now, while it is the most recent
 * one.
 */
async function pinClient(options: AuthorityOptions): Promise<void> {
  const authority = createUserAuthority(options);
  const { client } = await authority.call('client', {});
  if (client !== null) process.env.LEASEMUX_CLIENT = client;
  await authority.close();
}

export async function runTui({ host: only, ...local }: AuthorityOptions, popup = false): Promise<number> {
  if (popup) await pinClient(local);
  const authority = createUserAuthority(local);
  const names =
    only === undefined ? (await authority.call('host.ls', {})).hosts.map(({ name }) => name) : [only];
  const hosts = new Map(names.map((host) => [host, createUserAuthority({ host })]));
  const load = bundleLoader.loadBundle<typeof import('../ui/main.js')>('tui');
  const { showTui } = await load(process.getBuiltinModule);
  surviveHangUp();
  const status = await showTui(authority, hosts, { popup, onFirstFrame: bundleLoader.saveCodeCaches });
  await Promise.all([authority, ...hosts.values()].map((one) => one.close()));
  // A refresh may still be waiting for a server that is not responding.
  return process.exit(status);
}

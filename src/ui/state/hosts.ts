// One list for all machines. A host's rows are named `host/address`, and stay while it is out of reach.
import type { Approval, Workspace } from '../../core/types.js';
import { browsing, dropKeys, type State } from './model.js';

/** Undefined is this machine. */
export type OnHost<T> = T & { host?: string };

export interface HostError {
  word: string;
  text: string;
}

export const onHost = (host: string | undefined, name: string) =>
  host === undefined ? name : `${host}/${name}`;

/** The state with what one machine has just listed in place of what it listed before. */
export function withListing(
  state: State,
  host: string | undefined,
  workspaces: Workspace[],
  approvals: Approval[],
): State {
  const rank = (one: OnHost<object>) => [...state.hosts.keys()].indexOf(one.host ?? '');
  const merged = <T extends OnHost<object>>(all: readonly T[], fresh: T[]) =>
    [...all.filter((one) => one.host !== host), ...fresh].sort((a, b) => rank(a) - rank(b));
  const tagged = (workspace: Workspace): OnHost<Workspace> => ({
    ...workspace,
    host,
    terminals: workspace.terminals.map((terminal) => ({
      ...terminal,
      address: onHost(host, terminal.address),
    })),
  });
  return {
    ...state,
    workspaces: merged(state.workspaces ?? [], host === undefined ? workspaces : workspaces.map(tagged)),
    approvals: merged(
      state.approvals,
      approvals.map((approval) => ({ ...approval, host, terminal: onHost(host, approval.terminal) })),
    ),
    ...(host === undefined ? { outage: null } : { hosts: new Map(state.hosts).set(host, null) }),
  };
}

export function errorOfHost({ hosts }: State, host: string | undefined): HostError | null {
  return (host !== undefined && hosts.get(host)) || null;
}

/** No key goes on waiting for a host that is in trouble. Those typed meanwhile are dropped. */
export function withHostError(state: State, host: string, trouble: HostError): State {
  const marked = { ...state, hosts: new Map(state.hosts).set(host, trouble) };
  if (state.mode.kind !== 'busy' || state.mode.request.host !== host) return marked;
  return dropKeys({ ...browsing(marked), submitted: null }, state.mode.queued);
}

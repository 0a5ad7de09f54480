// All machines share one list. A remote row is named `host/address`, and stays while its host is unreachable.
import type { Workspace } from '../../core/types.js';
import { dropKeys } from './calls.js';
import { browsing, type HostError, type Message, type OnHost, type State } from './model.js';

export const onHost = (host: string | undefined, name: string) =>
  host === undefined ? name : `${host}/${name}`;

/** The reverse of `onHost`: the address as that host knows it. */
export const addressOnHost = (host: string | undefined, address: string) =>
  address.slice(onHost(host, '').length);

/** Replaces one machine's workspaces, approvals and undelivered prompts with its latest listing. */
export function withListing(
  state: State,
  { host, workspaces, approvals = [], undelivered = [] }: Extract<Message, { kind: 'listed' }>,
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
    undelivered: merged(
      state.undelivered,
      undelivered.map((prompt) => ({ ...prompt, host })),
    ),
    ...(host === undefined ? { outage: null } : { hosts: new Map(state.hosts).set(host, null) }),
  };
}

export function errorOfHost({ hosts }: State, host: string | undefined): HostError | null {
  return (host !== undefined && hosts.get(host)) || null;
}

/** Records the error. If keys are queued behind a call to that host, stops waiting and drops them. */
export function withHostError(state: State, host: string, error: HostError): State {
  const marked = { ...state, hosts: new Map(state.hosts).set(host, error) };
  if (state.mode.kind !== 'busy' || state.mode.request.host !== host) return marked;
  return dropKeys({ ...browsing(marked), submitted: null }, state.mode.queued);
}

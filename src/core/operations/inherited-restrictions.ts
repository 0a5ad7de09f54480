// An agent that another agent launched keeps its lead's restrictions, whether it calls over MCP or on the CLI.
import type { Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { isAgent } from '../leases/lease-state.js';
import type { Delegation } from '../store/delegation-format.js';
import { callersDelegation } from '../store/delegations.js';
import type { Operation } from './definition.js';

/** The operations without a required target that keep to a scope, or that show no terminal. */
const allowedWithoutTarget = new Set([
  ...['ls', 'inbox', 'search', 'events', 'queue.ls', 'queue.rm', 'delegate'],
  ...['diff', 'worktree.ls'],
  ...['agents', 'profile.ls', 'profile.explain', 'config.ls', 'config.get'],
]);

/** A fork has a target, but the new terminal would be outside the scope. */
const keepsToScope = (name: string, { parameters }: Operation) =>
  allowedWithoutTarget.has(name) || (name !== 'fork' && parameters.target?.required === true);

function findDelegation({ store, env }: Context, actor: string): Delegation | undefined {
  try {
    store.dropIfStale();
    return callersDelegation(store, actor, env.LEASEMUX_ACTOR);
  } catch (error) {
    // Any other agent can still use the operations that work without the store.
    if (env.LEASEMUX_LEAD) throw error;
    return undefined;
  }
}

/** The context for one call. Throws if the call cannot be kept within the lead's scope. */
export function withInheritedRestrictions(
  context: Context,
  actor: string,
  { name, definition, isRemote }: { name: string; definition: Operation; isRemote: boolean },
): Context {
  const delegation = isAgent(actor) ? findDelegation(context, actor) : undefined;
  if (!delegation) return context;
  const { leads, ceiling, workspace } = delegation;
  if (workspace && !context.scope && (isRemote || !keepsToScope(name, definition))) {
    throw new LeasemuxError(
      'not_allowed',
      `${isRemote ? 'Another host' : `"${name.replace('.', ' ')}"`} is outside the scope that this agent has from ${leads.at(-1)}.`,
      'Use the leasemux MCP tools, or ask the user to do it.',
    );
  }
  const { names = [], profiles } = context.callersCeiling ?? {};
  return {
    ...context,
    callersCeiling: { names: [...names, ...ceiling], profiles },
    ...(workspace && { scope: { ...context.scope, ...workspace, reach: 'own' } }),
  };
}

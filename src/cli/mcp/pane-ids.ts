import type { Authority } from '../../core/operations/authority.js';
import type { Result } from '../../core/operations/table.js';

const isPaneIdTarget = (target: unknown): target is string =>
  typeof target === 'string' && /(^|:)%\d+$/.test(target);

/**
 * After tmux restarts, an address such as `api:%7` refers to a different pane. This wraps `call` so that a pane id
 * is valid only for the tmux instance that the agent last listed or, before any listing, first used a pane id in.
 */
export function pinPaneIds(call: Authority['call']): Authority['call'] {
  let instance: string | undefined;
  const remember = ({ workspaces }: Result<'ls'>) => {
    instance = workspaces.find((workspace) => workspace.instance)?.instance ?? instance;
  };

  return async (name, input, options) => {
    const { target } = input as { target?: unknown };
    if (isPaneIdTarget(target)) {
      // If the pane does not exist, the operation itself reports that.
      if (instance === undefined) await call('ls', { target }).then(remember, () => undefined);
      return call(name, { ...input, instance }, options);
    }
    const result = await call(name, input, options);
    if (name === 'ls') remember(result as Result<'ls'>);
    return result;
  };
}

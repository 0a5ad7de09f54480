import type { Authority } from '../../core/operations/authority.js';
import type { Result } from '../../core/operations/table.js';

const namesPaneId = (target: unknown): target is string =>
  typeof target === 'string' && /(^|:)%\d+$/.test(target);

/**
 * After a restart of tmux, an address such as `api:%7` names another pane. So a pane id holds only in the
 * run of the server that the agent last listed, or else in which it first used one.
 */
export function pinningPaneIds(call: Authority['call']): Authority['call'] {
  let instance: string | undefined;
  const remember = ({ workspaces }: Result<'ls'>) => {
    instance = workspaces.find((workspace) => workspace.instance)?.instance ?? instance;
  };

  return async (name, input, options) => {
    const { target } = input as { target?: unknown };
    if (namesPaneId(target)) {
      // A pane that is not there is for the operation itself to report.
      if (instance === undefined) await call('ls', { target }).then(remember, () => undefined);
      return call(name, { ...input, instance }, options);
    }
    const result = await call(name, input, options);
    if (name === 'ls') remember(result as Result<'ls'>);
    return result;
  };
}

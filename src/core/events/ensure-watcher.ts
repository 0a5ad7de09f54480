import { dirname } from 'node:path';
import type { Context } from '../context.js';
import { startDetached } from '../system/background.js';
import { type Environment, without } from '../system/environment.js';
import { isFile } from '../system/files.js';
import { ownArgv } from '../system/helpers.js';
import { identify } from '../system/identity.js';
import { claimIfFree, isClaimed, isWatcherRunning } from './watcher-claim.js';

/** What the watcher needs to find programs and the desktop. Anything else could be a caller's secret or identity. */
const inherited =
  /^(PATH|USER|LOGNAME|LANG|LC_(ALL|CTYPE)|TZ|TMPDIR|(WAYLAND_)?DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR)$/;

function watcherEnvironment({ env, paths }: Context): Environment {
  return {
    ...without(env, (name) => !inherited.test(name)),
    HOME: paths.home,
    XDG_CONFIG_HOME: dirname(paths.config),
    XDG_STATE_HOME: dirname(paths.state),
    XDG_CACHE_HOME: dirname(paths.cache),
  };
}

/** Starts the server's watcher, unless it is running or turned off. Never throws: the next call tries again. */
export function ensureWatcher(context: Context): void {
  const { store, tmux } = context;
  try {
    if (store.outage || context.backend !== 'tmux' || isWatcherRunning(store)) return;
    if (!context.preferences().watcher || ![store.path, ...ownArgv()].every(isFile)) return;
    claimIfFree(store, () => {
      const argv = [...ownArgv(), 'watcher', '--socket', tmux.socket.path];
      const pid = startDetached(argv, watcherEnvironment(context), '');
      return pid === undefined ? null : identify(pid);
    });
  } catch {
    // No result and no safety property depends on the watcher.
  }
}

/** Replaces a watcher that ended before its work did. */
export function reviveWatcher(context: Context): void {
  if (isClaimed(context.store)) ensureWatcher(context);
}

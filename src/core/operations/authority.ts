import { markerVariables } from '../agents/recognise.js';
import { readPreferences } from '../config/preferences.js';
import { userFileReader } from '../config/user-file.js';
import type { Context } from '../context.js';
import { asFailure, LeasemuxError } from '../errors.js';
import { limits } from '../limits.js';
import { storeFolder } from '../store/location.js';
import { Store } from '../store/store.js';
import { currentDirectory, type Environment, pathsFrom, without } from '../system/environment.js';
import { Tmux } from '../tmux/gateway.js';
import { isInstanceRunning } from '../tmux/instance.js';
import { chooseSocket } from '../tmux/socket.js';
import { PERSON } from '../types.js';
import { checkAgentName, detectActor } from './actor.js';
import type { CallOptions } from './definition.js';
import { withInheritedRestrictions } from './inherited-restrictions.js';
import { invoke, requireOperation } from './invoke.js';
import type { HostClient } from './remote/client.js';
import type { Input, OperationName, Result } from './table.js';

export interface AuthorityOptions {
  /** Act as this agent. By default, the caller is detected in the same way as in the CLI. */
  actor?: string;
  /** The tmux server's socket. */
  socket?: string;
  /** Run the operations on this host, by the name given to `lmx host add`. */
  host?: string;
  cwd?: string;
  env?: Environment;
  /** Run tmux synchronously. This is faster for a process that makes one call at a time. */
  blocking?: boolean;
}

/** Runs operations on behalf of one actor. */
export interface Authority {
  call<Name extends OperationName>(
    name: Name,
    input: Input<Name>,
    options?: CallOptions,
  ): Promise<Result<Name>>;
  /** The name of the actor that makes the calls. */
  actor(): Promise<string>;
  /** Closes the store and any host connection. tmux sessions keep running. */
  close(): Promise<void>;
}

// Environment variables that tmux must not pass on to the user's shells. Our own variables and the agents'
// markers would make the user's calls count as an agent's. Those that `npm start` or npx set would
// misconfigure every later npm command.
const isWithheld = (name: string, env: Environment) =>
  /^(LEASEMUX_|TMUX$|TMUX_PANE$)/.test(name) ||
  markerVariables.includes(name) ||
  (name.startsWith('npm_') && (env.npm_execpath ?? env.npm_lifecycle_event) !== undefined);

export function createContext({
  socket,
  host,
  blocking,
  env = process.env,
  cwd = currentDirectory(env),
}: AuthorityOptions): Context {
  const paths = pathsFrom(env);
  const tmux = new Tmux(
    chooseSocket(host === undefined ? socket : undefined, env, cwd),
    without(env, (name) => isWithheld(name, env)),
    blocking,
  );
  const folder = storeFolder(paths.state, (server, instance) => isInstanceRunning(tmux, server, instance));
  return {
    env,
    cwd,
    paths,
    tmux,
    store: new Store(folder, tmux.socket.path),
    backend: 'tmux',
    preferences: () => readPreferences(paths),
    userFile: userFileReader(paths),
  };
}

export function tooManyOperations(): LeasemuxError {
  return new LeasemuxError(
    'operation_capacity',
    `${limits.pendingOperations} operations are pending in this process, which is the limit.`,
    'Wait for some to finish, then retry.',
  );
}

export function authorityFromContext(
  context: Context,
  actor: () => Promise<string>,
  { host, socket }: AuthorityOptions = {},
): Authority {
  let pending = 0;
  let client: Promise<HostClient> | undefined;
  const clientFor = (name: string, restricted: Context) =>
    (client ??= import('./remote/client.js').then(
      ({ HostClient }) => new HostClient(restricted, name, socket),
    ));
  return {
    actor,
    async call<Name extends OperationName>(name: Name, input: Input<Name>, options: CallOptions = {}) {
      // Heartbeats do not count towards the limit, so that a busy server can still renew its leases.
      const slots = name === 'attend' ? 0 : 1;
      if (pending + slots > limits.pendingOperations) throw tooManyOperations();
      pending += slots;
      try {
        const caller = await actor();
        const definition = requireOperation(name);
        const restricted = withInheritedRestrictions(context, caller, {
          name,
          definition,
          isRemote: host !== undefined,
        });
        const result =
          host === undefined
            ? invoke(restricted, caller, name, input, options)
            : (await clientFor(host, restricted)).call(
                caller,
                { name, effect: definition.effect },
                input,
                options,
              );
        return (await result) as Result<Name>;
      } catch (error) {
        throw asFailure(error);
      } finally {
        pending -= slots;
      }
    },
    async close() {
      context.store.close();
      await client?.then(
        (connected) => connected.close(),
        () => undefined,
      );
    },
  };
}

export function createAuthority(options: AuthorityOptions = {}): Authority {
  const context = createContext(options);
  const named = options.actor === undefined ? undefined : checkAgentName(options.actor);
  return authorityFromContext(
    context,
    () => (named ? Promise.resolve(named) : detectActor(context)),
    options,
  );
}

/** For the TUI, which always acts as the user, whatever its environment variables say. */
export function createUserAuthority(options: Omit<AuthorityOptions, 'actor'>): Authority {
  return authorityFromContext(createContext(options), () => Promise.resolve(PERSON), options);
}

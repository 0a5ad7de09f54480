import { markerVariables } from '../agents/recognise.js';
import { readPreferences } from '../config/preferences.js';
import { userFileReader } from '../config/user-file.js';
import type { Context } from '../context.js';
import { asFailure, LeasemuxError } from '../errors.js';
import { limits } from '../limits.js';
import { PERSON } from '../types.js';
import { Store } from '../store/store.js';
import { currentDirectory, type Environment, pathsFrom, without } from '../system/environment.js';
import { Tmux } from '../tmux/gateway.js';
import { chooseSocket } from '../tmux/socket.js';
import { checkAgentName, detectActor } from './actor.js';
import { type CallOptions, invoke } from './invoke.js';
import type { HostClient } from './remote/client.js';
import type { Input, OperationName, Result } from './table.js';

export interface AuthorityOptions {
  /** Act as this agent. Without it, the caller is found as the CLI finds it. */
  actor?: string;
  /** The tmux server's socket. */
  socket?: string;
  /** Run the operations on this host, as `lmx host add` named it. */
  host?: string;
  cwd?: string;
  env?: Environment;
  /** Block the event loop while tmux answers. Quicker, for a process that makes one call at a time. */
  blocking?: boolean;
}

/** The operations, run in this process. */
export interface Authority {
  call<Name extends OperationName>(
    name: Name,
    input: Input<Name>,
    options?: CallOptions,
  ): Promise<Result<Name>>;
  /** Who the calls are made as. */
  actor(): Promise<string>;
  /** Ends nothing in tmux. */
  close(): Promise<void>;
}

// tmux would pass these on to the user's shells. Ours and the agents' markers would make
// the user's calls count as an agent's; npm's, from `npm start` or npx, would redirect every later npm.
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
  return {
    env,
    cwd,
    paths,
    tmux,
    store: new Store(paths.state, tmux.socket.path),
    backend: 'tmux',
    preferences: () => readPreferences(paths),
    userFile: userFileReader(paths),
  };
}

export function tooManyOperations(): LeasemuxError {
  return new LeasemuxError(
    'operation_capacity',
    `${limits.pendingOperations} operations are waiting in this process, which is the limit.`,
    'Let some finish, and retry.',
  );
}

export function authorityFromContext(
  context: Context,
  actor: () => Promise<string>,
  { host, socket }: AuthorityOptions = {},
): Authority {
  let pending = 0;
  let client: Promise<HostClient> | undefined;
  const clientFor = (name: string) =>
    (client ??= import('./remote/client.js').then(({ HostClient }) => new HostClient(context, name, socket)));
  return {
    actor,
    async call<Name extends OperationName>(name: Name, input: Input<Name>, options: CallOptions = {}) {
      // A busy server must still be able to keep its leases, and that takes no caller's place.
      const workspaces = name === 'attend' ? 0 : 1;
      if (pending + workspaces > limits.pendingOperations) throw tooManyOperations();
      pending += workspaces;
      try {
        const caller = await actor();
        const result =
          host === undefined
            ? invoke(context, caller, name, input, options)
            : (await clientFor(host)).call(caller, name, input, options);
        return (await result) as Result<Name>;
      } catch (error) {
        throw asFailure(error);
      } finally {
        pending -= workspaces;
      }
    },
    async close() {
      context.store.close();
      await client?.then(
        (one) => one.close(),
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

/** For the TUI, which is always the person's, whatever its environment says. */
export function createUserAuthority(options: Omit<AuthorityOptions, 'actor'>): Authority {
  return authorityFromContext(createContext(options), () => Promise.resolve(PERSON), options);
}

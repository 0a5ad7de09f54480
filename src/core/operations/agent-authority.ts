import { readFileSync } from 'node:fs';
import { agentPrograms, ignoringConfigErrors } from '../agents/catalogue.js';
import { agentIn } from '../agents/recognise.js';
import type { Context, Scope } from '../context.js';
import { isFailure, LeasemuxError } from '../errors.js';
import { ceilingOf } from '../profiles/ceiling.js';
import { confines } from '../profiles/profile.js';
import { SCOPE_VARIABLE } from '../system/mcp-relay.js';
import { removeTerminalRecord } from '../store/terminal-records.js';
import { type WorkspaceRecord, workspaceRecords } from '../store/workspace-records.js';
import { randomHex } from '../system/digest.js';
import { foregroundOf } from '../system/processes.js';
import { processTree, terminate } from '../system/terminate.js';
import { headlessProcesses } from '../terminals/backends/pty-processes.js';
import { foldersOf, removeFolders } from '../terminals/folders.js';
import { actorOfPane } from '../workspaces/actor-name.js';
import { defaultKey } from '../workspaces/identity.js';
import { rootFor } from '../workspaces/root.js';
import { agentTerminalName } from '../workspaces/scope.js';
import { callingPane, checkAgentName } from './actor.js';
import { type Authority, type AuthorityOptions, authorityFromContext, createContext } from './authority.js';

export interface AgentOptions {
  scope: Scope['reach'];
  backend: Context['backend'];
  profile?: string;
}

/** One agent's authority over one workspace, for as long as its process lives. */
export interface AgentAuthority extends Authority {
  /** Null on the headless backend, and for a confined agent. */
  socket(): Promise<string | null>;
  /** Whether a coding agent runs in the pane that hosts this process. */
  isInAgentPane(): Promise<boolean>;
  /**
   * A key for one of the agent's terminals that is the same whether it is named by address or by terminal and
   * session.
   */
  terminalKey(naming: { terminal?: unknown; session?: unknown; address?: unknown }): string;
}

const hostingPane = (context: Context) =>
  callingPane(context).catch((error: unknown) => {
    if (!isFailure(error, 'tmux_unavailable')) throw error;
  });

// By default the agent is named after its pane, so that a restarted server finds its terminals again.
async function chooseActorName(context: Context, given: string | undefined): Promise<string> {
  const named = given ?? (context.env.LEASEMUX_ACTOR || undefined);
  if (named !== undefined) return checkAgentName(named);
  const pane = await hostingPane(context);
  return pane ? actorOfPane(context, pane) : `agent-${randomHex(6)}`;
}

/** Of the workspaces in `root`, an agent gets the one that it runs in, or else the one that `lmx open` would. */
async function workspaceKeyFor(context: Context, root: string): Promise<string | undefined> {
  let records: WorkspaceRecord[];
  try {
    records = workspaceRecords(context.store).filter((record) => record.root === root);
  } catch {
    // The server must still start. Each call then reports what is wrong with the store.
    return undefined;
  }
  const pane = records.length > 1 ? await hostingPane(context) : undefined;
  return records.find(({ key }) => key === pane?.workspaceKey)?.key ?? defaultKey(root, records);
}

/** The server of a sandboxed agent trusts nothing in the workspace, where the agent could add a project marker. */
async function chooseScope(context: Context, { scope: reach, profile }: AgentOptions): Promise<Scope> {
  const file = context.env[SCOPE_VARIABLE];
  if (file) return { ...(JSON.parse(readFileSync(file, 'utf8')) as Omit<Scope, 'reach'>), reach };
  const root = rootFor(context);
  return { root, key: await workspaceKeyFor(context, root), reach, profile };
}

async function closeHeadless(context: Context): Promise<void> {
  const running = [...headlessProcesses(context)];
  const tree = processTree(running.map(([, { pty }]) => pty.pid));
  const closed = running.map(([, terminal]) => terminal.close());
  await Promise.all([terminate(tree), ...closed]);
  for (const [id] of running) {
    removeFolders(foldersOf(context, id, true));
    removeTerminalRecord(context.store, id);
  }
}

export async function createAgentAuthority(
  options: AuthorityOptions & AgentOptions,
): Promise<AgentAuthority> {
  if (options.host !== undefined)
    throw new LeasemuxError(
      'bad_input',
      'Cannot use --host with lmx mcp: the server must run on the same machine as its terminals.',
      'Register it as: ssh HOST "cd PROJECT && lmx mcp"',
    );
  const unscoped = createContext(options);
  const scope = await chooseScope(unscoped, options);
  const { root } = scope;
  const context: Context = { ...unscoped, cwd: root, scope, backend: options.backend };
  const actor = await chooseActorName(context, options.actor);
  const authority = authorityFromContext(context, () => Promise.resolve(actor));
  return {
    ...authority,
    async socket() {
      const ceiling = await ceilingOf({ ...context, actor, secrets: [], note: () => undefined }, root);
      return options.backend === 'tmux' && !confines(ceiling) ? context.tmux.socket.path : null;
    },
    async isInAgentPane() {
      if (scope.sandboxed) return true;
      const pane = await hostingPane(context);
      const foreground = pane && foregroundOf(pane.pid);
      return !!foreground && agentIn(foreground, await agentPrograms(ignoringConfigErrors(context))) !== null;
    },
    terminalKey: ({ terminal, session, address }) =>
      typeof address === 'string' && address
        ? address.slice(address.indexOf(':') + 1)
        : agentTerminalName(actor, String(terminal), String(session)),
    async close() {
      if (headlessProcesses(context).size > 0) await closeHeadless(context);
      await authority.close();
    },
  };
}

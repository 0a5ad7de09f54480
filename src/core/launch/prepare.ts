// Prepares a program to start: checks the command rules, fetches its secrets, scrubs its environment and confines it.
import { sandboxedLaunchFolder } from '../agents/launching.js';
import type { Call } from '../context.js';
import { shellLine, shellWord } from '../format/text.js';
import { isAgent } from '../leases/lease-state.js';
import type { Permit } from '../profiles/approvals.js';
import { secretNamesOf } from '../profiles/profile.js';
import { privateHomeOf } from '../profiles/sandbox/private-home.js';
import type { Profile } from '../store/profile-format.js';
import type { TerminalRecord } from '../store/terminal-records.js';
import type { Environment } from '../system/environment.js';
import type { SecretSocket } from '../system/secret-socket.js';
import { foldersOf } from '../terminals/folders.js';
import { readSessionEnvironment, type TmuxEnvironment } from '../tmux/environment.js';
import type { PaneSpec } from '../tmux/spawn.js';
import type { WorkspaceHandle } from '../workspaces/inventory.js';
import { portsOf } from '../workspaces/ports.js';
import { loginNamesOf } from './delegation.js';
import { callerEnvironment, changesForTerminal } from './environment.js';
import { forAgent, isShell, type Program, startArgv } from './program.js';
import type { TerminalPlan } from './terminal-plan.js';
import { inWorkspace } from './workspace-variables.js';

export type ServedSecrets = SecretSocket & { fingerprint: string; values: string[] };

/** A shell without arguments needs no permission: each line is checked when it is sent. */
export async function authorizeProgram(
  call: Call,
  workspace: WorkspaceHandle,
  { name, cwd, program }: TerminalPlan,
  profile: Profile,
): Promise<Permit | undefined> {
  const { argv } = program;
  if (!isAgent(call.actor) || (isShell(program) && argv.length <= 1)) return undefined;
  const { requirePermission } = await import('../profiles/approvals.js');
  const terminal = `${workspace.name}:${name}`;
  return requirePermission(
    call,
    profile,
    { argv },
    { actor: call.actor, action: 'launch', terminal, workspace: profile.root, cwd, command: shellLine(argv) },
  );
}

export async function serveSecrets(call: Call, profile: Profile): Promise<ServedSecrets | undefined> {
  if (secretNamesOf(profile).length === 0) return undefined;
  const [{ secretsFingerprint, fetchSecrets }, { openSecretSocket }] = await Promise.all([
    import('../profiles/secrets.js'),
    import('../system/secret-socket.js'),
  ]);
  const secrets = await fetchSecrets(call, profile);
  call.secrets.push(...secrets.values());
  const exports = [...secrets].map(([variable, value]) => `export ${variable}=${shellWord(value)}\n`);
  return {
    ...(await openSecretSocket(exports.join(''))),
    fingerprint: secretsFingerprint(secrets),
    values: [...secrets.values()],
  };
}

/** A coding agent keeps its own login variables, and acts under its own name instead of its launcher's. */
async function forCodingAgent(
  call: Call,
  program: Program,
  { agent, actor, delegation }: NonNullable<TerminalRecord['codingAgent']>,
  address: string,
  inherited: readonly string[],
): Promise<Program> {
  const login = await loginNamesOf(call, agent);
  const env = { ...program.env, ...(delegation && { LEASEMUX_LEAD: delegation.leads.at(-1) }) };
  const others = inherited.filter((variable) => !login.includes(variable));
  return forAgent({ ...program, env }, actor, address, others);
}

function inheritedEnvironment(launcher: Environment, tmux: TmuxEnvironment | null): Environment {
  if (!tmux) return launcher;
  const entries = [...tmux.global, ...tmux.session, ...changesForTerminal(launcher, [], tmux)];
  return {
    ...Object.fromEntries(entries.map(([name, value]) => [name, value ?? undefined])),
    PATH: launcher.PATH,
  };
}

export type StartCommand = Pick<PaneSpec, 'argv' | 'environment'>;

export async function buildStartCommand(
  call: Call,
  { name, key, root, sessionId }: WorkspaceHandle,
  plan: TerminalPlan,
  token: string,
  launcher: Environment = callerEnvironment(call),
): Promise<StartCommand> {
  const folders = foldersOf(call, token, call.backend === 'pty');
  const { profile, scrubbed, codingAgent } = plan.record ?? {};
  const privateHome = privateHomeOf(call.store, plan.record);
  const setUpFolders = privateHome ? { ...folders, root: sandboxedLaunchFolder(folders.root) } : folders;
  let program = await inWorkspace(call, { key, root }, plan, {
    ...plan.program,
    ...plan.setUp?.(setUpFolders),
  });
  const tmuxEnvironment =
    sessionId && call.backend === 'tmux' ? await readSessionEnvironment(call.tmux, sessionId) : null;
  if (scrubbed || profile) {
    const inherited = [
      ...new Set([
        ...Object.keys({ ...call.env, ...launcher }),
        ...(tmuxEnvironment ? [...tmuxEnvironment.global.keys(), ...tmuxEnvironment.session.keys()] : []),
      ]),
    ];
    const address = `${name}:${plan.name}`;
    if (scrubbed && codingAgent)
      program = await forCodingAgent(call, program, codingAgent, address, inherited);
    else if (scrubbed) program = forAgent(program, isAgent(call.actor) ? call.actor : '', address, inherited);
    if (profile) {
      const { applyProfile } = await import('./sandbox.js');
      program = await applyProfile(call, program, profile, {
        address,
        actor: codingAgent?.actor ?? call.actor,
        cwd: plan.cwd,
        folders,
        inherited,
        ports: Object.values(portsOf(call, key ?? '')),
        environment: inheritedEnvironment(launcher, tmuxEnvironment),
        agent:
          codingAgent && privateHome
            ? { codingAgent, privateHome, workspaceKey: key ?? undefined }
            : undefined,
      });
    }
  }
  const argv = startArgv(call, program, token, folders);
  if (!sessionId || !tmuxEnvironment) return { argv };
  const changes = changesForTerminal(launcher, program.unset ?? [], tmuxEnvironment);
  return { argv, environment: { sessionId, current: tmuxEnvironment.session, changes } };
}

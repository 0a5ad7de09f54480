// What is done to a program before its terminal starts: judged, given its secrets, scrubbed and confined.
import type { Call } from '../context.js';
import { isAgent } from '../leases/lease-state.js';
import type { Permit } from '../profiles/approvals.js';
import { secretNamesOf } from '../profiles/profile.js';
import type { Profile } from '../store/profile-format.js';
import type { SecretSocket } from '../system/secret-socket.js';
import { foldersOf } from '../terminals/folders.js';
import { forAgent, isShell, startArgv } from './program.js';
import { shellLine, shellWord } from '../format/text.js';
import { readSessionEnvironment } from '../tmux/environment.js';
import type { PaneSpec } from '../tmux/spawn.js';
import { changesForTerminal } from './environment.js';
import type { LaunchPlan } from './start.js';
import type { WorkspaceHandle } from '../workspaces/inventory.js';

export type OfferedSecrets = SecretSocket & { check: string };

/** A bare shell runs nothing yet: the lines that it is sent are judged. */
export async function authorizeProgram(
  call: Call,
  workspace: WorkspaceHandle,
  { name, cwd, program }: LaunchPlan,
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

export async function offerSecrets(call: Call, profile: Profile): Promise<OfferedSecrets | undefined> {
  if (secretNamesOf(profile).length === 0) return undefined;
  const [{ secretsFingerprint: checkOf, fetchSecrets }, { openSecretSocket: offerOnce }] = await Promise.all([
    import('../profiles/secrets.js'),
    import('../system/secret-socket.js'),
  ]);
  const secrets = await fetchSecrets(call, profile);
  call.secrets.push(...secrets.values());
  const exports = [...secrets].map(([variable, value]) => `export ${variable}=${shellWord(value)}\n`);
  return { ...(await offerOnce(exports.join(''))), check: checkOf(secrets) };
}

export type StartCommand = Pick<PaneSpec, 'argv' | 'environment'>;

export async function commandFor(
  call: Call,
  { name, sessionId }: WorkspaceHandle,
  plan: LaunchPlan,
  token: string,
): Promise<StartCommand> {
  const folders = foldersOf(call, token, call.backend === 'pty');
  const { profile, scrubbed } = plan.record ?? {};
  let program = { ...plan.program, ...plan.programIn?.(folders) };
  const launcher = plan.environment ?? call.tmux.env;
  const inTmux =
    sessionId && call.backend === 'tmux' ? await readSessionEnvironment(call.tmux, sessionId) : null;
  if (scrubbed || profile) {
    const inherited = [
      ...new Set([
        ...Object.keys({ ...call.env, ...launcher }),
        ...(inTmux ? [...inTmux.global.keys(), ...inTmux.session.keys()] : []),
      ]),
    ];
    // A coding agent's calls are its own, not its launcher's.
    if (scrubbed)
      program = forAgent(
        program,
        plan.startsAgent || !isAgent(call.actor) ? '' : call.actor,
        `${name}:${plan.name}`,
        inherited,
      );
    if (profile)
      program = await (
        await import('./sandbox.js')
      ).applyProfile(call, program, profile, { cwd: plan.cwd, folders, inherited });
  }
  const argv = startArgv(call, program, token, folders);
  if (!sessionId || !inTmux) return { argv };
  const changes = changesForTerminal(launcher, program.unset ?? [], inTmux);
  return { argv, environment: { sessionId, current: inTmux.session, changes } };
}

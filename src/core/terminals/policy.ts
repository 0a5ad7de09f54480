// The restrictions that a terminal's profile and the calling agent's profile place on a call.
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { isAgent } from '../leases/lease-state.js';
import { limits } from '../limits.js';
import { ceilingOf } from '../profiles/ceiling.js';
import type { PolicyRequest } from '../profiles/policy.js';
import { combine, confinementOf, confines, limitsOf, secretNamesOf } from '../profiles/profile.js';
import { isAtLeastAsConfined } from '../profiles/sandbox/confinement.js';
import type { Submission } from '../profiles/verdict.js';
import type { Profile } from '../store/profile-format.js';
import { secretsOf } from '../system/terminal-secrets.js';
import type { TerminalHandle } from './handle.js';
import type { Bounds } from './run/paging.js';
import { enforcedProfile } from './sandboxed.js';

/** `look` reads only metadata, `read` also reads output, and `change` writes. */
export type Intent = 'look' | 'read' | 'change';

export interface TerminalPolicy {
  bounds: Bounds;
  timeLimitMs: number;
  /** Throws if the command rules refuse the command. Undefined if no rules apply to this caller. */
  checkCommand?(action: PolicyRequest['action'], command: string, submission: Submission): Promise<void>;
}

/** The values of the terminal's secrets that can still be read without fetching them again. */
export async function knownSecretsOf({ record, pid, folders, exited }: TerminalHandle): Promise<string[]> {
  if (!record?.profile || exited) return [];
  return secretsOf({ pid, folder: folders.root }, [...new Set(secretNamesOf(record.profile))]);
}

/** Adds the terminal's secrets to the call, for redaction. They are fetched again only if they are lost. */
async function collectSecrets(
  call: Call,
  terminal: TerminalHandle,
  profile: Profile,
  intent: Intent,
): Promise<void> {
  const names = [...new Set(secretNamesOf(profile))];
  const owner = { pid: terminal.pid, folder: terminal.folders.root };
  const values = await knownSecretsOf(terminal);
  call.secrets.push(...values);
  if (
    values.length === names.length ||
    intent === 'look' ||
    !isAgent(call.actor) ||
    (intent === 'change' && terminal.exited)
  )
    return;

  const { secretsFingerprint, fetchSecrets } = await import('../profiles/secrets.js');
  const fetched = await fetchSecrets(call, profile).catch(() => undefined);
  if (fetched && secretsFingerprint(fetched) === terminal.record?.secretsCheck) {
    call.secrets.push(...fetched.values());
    const { keepSecrets } = await import('../system/secret-keeper.js');
    if (!terminal.exited) await keepSecrets(owner, [...fetched.values()]);
    return;
  }
  throw new LeasemuxError(
    'not_allowed',
    `The output of ${terminal.address} may contain a secret that can no longer be masked.`,
    'Ask the user to read it, or launch the terminal again.',
  );
}

export function requireAsConfined(terminal: TerminalHandle, agentProfile: Profile | undefined): void {
  if (!agentProfile) return;
  const enforced = enforcedProfile(terminal);
  const actual = confinementOf(enforced ?? { ...agentProfile, layers: [] });
  if (isAtLeastAsConfined(actual, confinementOf(agentProfile))) return;
  const wasReplaced = !enforced && confines(terminal.record?.profile);
  throw new LeasemuxError(
    'not_allowed',
    wasReplaced
      ? `${terminal.address} no longer runs the process that was sandboxed, so it is less confined than this agent.`
      : `${terminal.address} is less confined than this agent.`,
    wasReplaced ? 'Launch a terminal under another name or session.' : 'Launch a terminal of your own.',
  );
}

export async function policyFor(
  call: Call,
  terminal: TerminalHandle,
  root: string | null,
  intent: Intent,
): Promise<TerminalPolicy> {
  const own = terminal.record?.profile;
  const workspace = root ?? own?.root ?? terminal.cwd;
  const agentProfile = await ceilingOf(call, workspace || call.paths.home);
  if (intent === 'change') {
    requireAsConfined(terminal, agentProfile);
    // The pane can be respawned while the call waits for a lock, a prompt or an approval.
    const { pid } = terminal;
    terminal.checkBeforeWrite = () => {
      if (terminal.pid !== pid) requireAsConfined(terminal, agentProfile);
    };
  }
  if (own) await collectSecrets(call, terminal, own, intent);

  const profile = own ? combine(own, agentProfile) : agentProfile;
  const { timeoutMs, maxLines, maxBytes } = limitsOf(profile);
  const limitsOnly = {
    bounds: { maxLines, maxBytes: Math.min(maxBytes, limits.replyBytes) },
    timeLimitMs: timeoutMs,
  };
  if (!profile || !isAgent(call.actor) || intent !== 'change') return limitsOnly;
  const [{ checksCommands }, { requirePermission }] = await Promise.all([
    import('../profiles/verdict.js'),
    import('../profiles/approvals.js'),
  ]);
  if (!checksCommands(profile)) return limitsOnly;
  return {
    ...limitsOnly,
    async checkCommand(action, command, submission) {
      await terminal.refresh();
      await requirePermission(call, profile, submission, {
        actor: call.actor,
        action,
        terminal: terminal.address,
        workspace,
        cwd: terminal.cwd,
        command,
      });
    },
  };
}

// What a terminal's profile, and the calling agent's, add to a call.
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
import { valuesOf } from '../system/processes.js';
import type { TerminalHandle } from './handle.js';
import type { Bounds } from './run/paging.js';
import { enforcedProfile } from './sandboxed.js';

/** `look` sees no output, and `read` changes nothing. */
export type Intent = 'look' | 'read' | 'change';

export interface TerminalPolicy {
  bounds: Bounds;
  timeLimitMs: number;
  /** Undefined if this caller's commands are not judged here. Throws the refusal. */
  checkCommand?(action: PolicyRequest['action'], command: string, submission: Submission): Promise<void>;
}

/** The secrets are read from the process that has them, so that we need not keep them. */
async function learnSecrets(
  call: Call,
  terminal: TerminalHandle,
  profile: Profile,
  intent: Intent,
): Promise<void> {
  const names = secretNamesOf(profile);
  const values = terminal.exited ? [] : valuesOf(terminal.pid, names);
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
  if (fetched && secretsFingerprint(fetched) === terminal.record?.secretsCheck)
    return void call.secrets.push(...fetched.values());
  throw new LeasemuxError(
    'not_allowed',
    `The output of ${terminal.address} may hold a secret that can no longer be masked.`,
    'Ask the person to read it, or launch it again.',
  );
}

export function requireAsConfined(terminal: TerminalHandle, ceiling: Profile | undefined): void {
  if (!ceiling) return;
  const enforced = enforcedProfile(terminal);
  const actual = confinementOf(enforced ?? { ...ceiling, layers: [] });
  if (isAtLeastAsConfined(actual, confinementOf(ceiling))) return;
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
  const ceiling = await ceilingOf(call, workspace || call.paths.home);
  if (intent === 'change') {
    requireAsConfined(terminal, ceiling);
    // The pane can be respawned while the call waits for a lock, a prompt or an approval.
    const { pid } = terminal;
    terminal.checkBeforeWrite = () => {
      if (terminal.pid !== pid) requireAsConfined(terminal, ceiling);
    };
  }
  if (own) await learnSecrets(call, terminal, own, intent);

  const profile = own ? combine(own, ceiling) : ceiling;
  const { timeoutMs, maxLines, maxBytes } = limitsOf(profile);
  const bounded = {
    bounds: { maxLines, maxBytes: Math.min(maxBytes, limits.replyBytes) },
    timeLimitMs: timeoutMs,
  };
  if (!profile || !isAgent(call.actor) || intent !== 'change') return bounded;
  const [{ checksCommands: judgesCommands }, { requirePermission }] = await Promise.all([
    import('../profiles/verdict.js'),
    import('../profiles/approvals.js'),
  ]);
  if (!judgesCommands(profile)) return bounded;
  return {
    ...bounded,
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

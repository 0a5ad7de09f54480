// What a terminal's profile, and the calling agent's, add to a call.
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { isAgent } from '../leases/lease-state.js';
import { limits } from '../limits.js';
import { ceilingOf } from '../profiles/ceiling.js';
import type { PolicyRequest } from '../profiles/policy.js';
import { combine, confinementOf, limitsOf, type Profile, secretNamesOf } from '../profiles/profile.js';
import { isAtLeastAsConfined } from '../profiles/sandbox/confinement.js';
import type { Submission } from '../profiles/verdict.js';
import { valuesOf } from '../system/processes.js';
import type { TerminalHandle } from './handle.js';
import type { Bounds } from './run/paging.js';

export interface Oversight {
  bounds: Bounds;
  timeLimitMs: number;
  /** Undefined if this caller's commands are not judged here. Throws the refusal. */
  judge?(action: PolicyRequest['action'], command: string, submission: Submission): Promise<void>;
}

/** The secrets are read from the process that has them, so that we need not keep them. */
async function learnSecrets(call: Call, terminal: TerminalHandle, profile: Profile): Promise<void> {
  const names = secretNamesOf(profile);
  if (names.length === 0) return;
  const values = terminal.exited ? [] : valuesOf(terminal.pid, names);
  if (values.length === names.length) return void call.secrets.push(...values);
  const { fetchSecrets } = await import('../profiles/secrets.js');
  call.secrets.push(
    ...values,
    ...(await fetchSecrets(call, profile).then(
      (fetched) => fetched.values(),
      () => [],
    )),
  );
}

export function requireAsConfined({ address, record }: TerminalHandle, ceiling: Profile | undefined): void {
  if (
    !ceiling ||
    isAtLeastAsConfined(confinementOf(record?.profile ?? { ...ceiling, layers: [] }), confinementOf(ceiling))
  )
    return;
  throw new LeasemuxError(
    'not_allowed',
    `${address} is less confined than this agent.`,
    'Launch a terminal of your own.',
  );
}

export async function oversee(
  call: Call,
  terminal: TerminalHandle,
  root: string | null,
  intent: 'look' | 'change',
): Promise<Oversight> {
  const own = terminal.record?.profile;
  const workspace = root ?? own?.root ?? terminal.cwd;
  const ceiling = await ceilingOf(call, workspace || call.paths.home);
  if (intent === 'change') requireAsConfined(terminal, ceiling);
  if (own) await learnSecrets(call, terminal, own);

  const profile = own ? combine(own, ceiling) : ceiling;
  const { timeoutMs, maxLines, maxBytes } = limitsOf(profile);
  const bounded = {
    bounds: { maxLines, maxBytes: Math.min(maxBytes, limits.replyBytes) },
    timeLimitMs: timeoutMs,
  };
  if (!profile || !isAgent(call.actor) || intent === 'look') return bounded;
  const [{ judgesCommands }, { requirePermission }] = await Promise.all([
    import('../profiles/verdict.js'),
    import('../profiles/approvals.js'),
  ]);
  if (!judgesCommands(profile)) return bounded;
  return {
    ...bounded,
    async judge(action, command, submission) {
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

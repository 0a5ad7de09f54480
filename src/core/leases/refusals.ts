import { LeasemuxError } from '../errors.js';
import { formatDuration } from '../format/duration.js';
import { shellWord } from '../format/text.js';
import type { Verdict } from './admission.js';
import type { GuardedTerminal } from './guarded.js';
import { isAgent, type LeaseGrant } from './lease-state.js';

function describeGrant(grant: LeaseGrant | null, actor: string): string {
  if (!grant) return 'is free';
  const nameOf = (name: string) => (isAgent(name) ? name : isAgent(actor) ? 'the user' : 'you');
  const timeLeft = grant.deadline ? `${formatDuration(grant.deadline - Date.now())} left` : 'no time limit';
  return grant.successor
    ? `is being handed from ${nameOf(grant.holder)} to ${nameOf(grant.successor)}, with ${timeLeft}`
    : `is held by ${nameOf(grant.holder)}, with ${timeLeft}`;
}

/** The error for a refused write or lease action. It says who holds the lease, for how long, and what to do next. */
export function refusal(
  code: Exclude<Verdict, 'admitted'>,
  terminal: GuardedTerminal,
  actor: string,
): LeasemuxError {
  const {
    address,
    lease: { grant },
    activity,
  } = terminal;
  const target = shellWord(address);
  const acquireHint = !isAgent(actor)
    ? `Run: lmx lease take ${target}`
    : grant && !isAgent(grant.holder)
      ? `Wait for the user to release it. Run: lmx lease acquire ${target} --wait 5m`
      : `Wait for your turn. Run: lmx lease acquire ${target} --wait 5m`;

  const messages = {
    lease_held: [`${address} ${describeGrant(grant, actor)}.`, acquireHint],
    lease_lost: [
      `That lease has ended: ${address} ${describeGrant(grant, actor)}.`,
      `Read the terminal again first. ${acquireHint}`,
    ],
    lease_unreconciled: [
      `The lease of ${address} is damaged, or leasemux has no record of this terminal.`,
      isAgent(actor)
        ? 'Ask the user to repair it by releasing or taking the lease.'
        : `Release or take the lease to repair it. Run: lmx lease release ${target}`,
    ],
    terminal_starting: [`${address} is still starting.`, 'Try again in a moment.'],
    not_allowed: ['Only the user may take a terminal.', acquireHint],
    person_typing: activity.browsing
      ? [`The user is in copy mode or a picker in ${address}.`, 'Try again when they have left it.']
      : [`The user is typing in ${address}.`, 'Try again in a few seconds.'],
  } satisfies Record<typeof code, [string, string]>;

  const [message, hint] = messages[code];
  return new LeasemuxError(code, message, hint, {
    ...(grant && {
      holder: grant.holder,
      expiresAt: grant.deadline && new Date(grant.deadline).toISOString(),
    }),
    ...((code === 'person_typing' || code === 'terminal_starting') && { retryable: true }),
  });
}

export function terminalExited({ address }: GuardedTerminal): LeasemuxError {
  const target = shellWord(address);
  return new LeasemuxError(
    'terminal_exited',
    `The program in ${address} has exited.`,
    `Read its output, then restart, launch or kill it. Run: lmx read ${target}`,
  );
}

export function tooManyAttempts({ address }: GuardedTerminal, attempts: number): LeasemuxError {
  return new LeasemuxError(
    'terminal_busy',
    `${address} kept changing; gave up after ${attempts} attempts.`,
    'Nothing was done. Try again.',
  );
}

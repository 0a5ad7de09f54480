import { formatDuration } from '../format/duration.js';
import { LeasemuxError } from '../errors.js';
import { shellWord } from '../format/text.js';
import type { Verdict } from './admission.js';
import type { Guarded } from './guarded.js';
import { isAgent, type LeaseGrant } from './lease-state.js';

function situation(grant: LeaseGrant | null): string {
  if (!grant) return 'is free';
  const holder = isAgent(grant.holder) ? grant.holder : `the person (${grant.holder})`;
  const timeLeft = grant.deadline ? `${formatDuration(grant.deadline - Date.now())} left` : 'no time limit';
  return grant.successor
    ? `is being handed from ${holder} to ${grant.successor}, with ${timeLeft}`
    : `is held by ${holder}, with ${timeLeft}`;
}

/** Says who is in the way, for how long, and what to do next. */
export function refusal(code: Exclude<Verdict, 'admitted'>, terminal: Guarded, actor: string): LeasemuxError {
  const { address, lease, activity: activity } = terminal;
  const { grant: grant } = lease;
  const target = shellWord(address);
  const getIt = !isAgent(actor)
    ? `Take it with: lmx lease take ${target}`
    : grant && !isAgent(grant.holder)
      ? `Wait for the person to give it back: lmx lease acquire ${target} --wait 5m`
      : `Wait for your turn: lmx lease acquire ${target} --wait 5m`;

  const words = {
    lease_held: [`${address} ${situation(grant)}.`, getIt],
    lease_lost: [
      `That lease has ended: ${address} ${situation(grant)}.`,
      `Read the terminal again first. ${getIt}`,
    ],
    lease_unreconciled: [
      `The lease of ${address} is damaged, or leasemux has no record of this terminal.`,
      `The person repairs it with: lmx lease release ${target} (or lease take)`,
    ],
    terminal_starting: [`${address} is still starting.`, 'Try again in a moment.'],
    not_allowed: ['Only the person may take a terminal.', getIt],
    person_typing: activity.browsing
      ? [`The person is using copy mode or a picker in ${address}.`, 'Try again when they have left it.']
      : [`The person is typing in ${address}.`, 'Try again in a few seconds.'],
  } satisfies Record<typeof code, [string, string]>;

  const [message, hint] = words[code];
  return new LeasemuxError(code, message, hint, {
    ...(grant && {
      holder: grant.holder,
      expiresAt: grant.deadline && new Date(grant.deadline).toISOString(),
    }),
    ...((code === 'person_typing' || code === 'terminal_starting') && { retryable: true }),
  });
}

export function terminalExited({ address }: Guarded): LeasemuxError {
  const target = shellWord(address);
  return new LeasemuxError(
    'terminal_exited',
    `The program in ${address} has exited.`,
    `See its output with lmx read ${target}, then restart, launch or kill it.`,
  );
}

export function tooManyAttempts({ address }: Guarded): LeasemuxError {
  return new LeasemuxError(
    'terminal_busy',
    `${address} changed under every attempt.`,
    'Nothing was done. Try again.',
  );
}

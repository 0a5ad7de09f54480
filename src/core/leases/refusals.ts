import { formatDuration } from '../format/duration.js';
import { LeasemuxError } from '../errors.js';
import { shellWord } from '../format/text.js';
import type { Verdict } from './admission.js';
import type { Guarded } from './guarded.js';
import { isAgent, type Tenure } from './lease-state.js';

function situation(tenure: Tenure | null): string {
  if (!tenure) return 'is free';
  const holder = isAgent(tenure.holder) ? tenure.holder : `the person (${tenure.holder})`;
  const timeLeft = tenure.deadline ? `${formatDuration(tenure.deadline - Date.now())} left` : 'no time limit';
  return tenure.successor
    ? `is being handed from ${holder} to ${tenure.successor}, with ${timeLeft}`
    : `is held by ${holder}, with ${timeLeft}`;
}

/** Says who is in the way, for how long, and what to do next. */
export function refusal(code: Exclude<Verdict, 'admitted'>, terminal: Guarded, actor: string): LeasemuxError {
  const { address, lease, presence } = terminal;
  const { tenure } = lease;
  const target = shellWord(address);
  const getIt = !isAgent(actor)
    ? `Take it with: lmx lease take ${target}`
    : tenure && !isAgent(tenure.holder)
      ? `Wait for the person to give it back: lmx lease acquire ${target} --wait 5m`
      : `Wait for your turn: lmx lease acquire ${target} --wait 5m`;

  const words = {
    lease_held: [`${address} ${situation(tenure)}.`, getIt],
    lease_lost: [
      `That lease has ended: ${address} ${situation(tenure)}.`,
      `Read the terminal again first. ${getIt}`,
    ],
    lease_unreconciled: [
      `The lease of ${address} is damaged, or leasemux has no record of this terminal.`,
      `The person repairs it with: lmx lease release ${target} (or lease take)`,
    ],
    terminal_starting: [`${address} is still starting.`, 'Try again in a moment.'],
    not_allowed: ['Only the person may take a terminal.', getIt],
    person_typing: presence.browsing
      ? [`The person is using copy mode or a picker in ${address}.`, 'Try again when they have left it.']
      : [`The person is typing in ${address}.`, 'Try again in a few seconds.'],
  } satisfies Record<typeof code, [string, string]>;

  const [message, hint] = words[code];
  return new LeasemuxError(code, message, hint, {
    ...(tenure && {
      holder: tenure.holder,
      expiresAt: tenure.deadline && new Date(tenure.deadline).toISOString(),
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

export function keepsChanging({ address }: Guarded): LeasemuxError {
  return new LeasemuxError(
    'terminal_busy',
    `${address} changed under every attempt.`,
    'Nothing was done. Try again.',
  );
}

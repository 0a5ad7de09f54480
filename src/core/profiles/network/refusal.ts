import { type Destination, formatDestination } from '../../config/host-entry.js';
import { limits } from '../../limits.js';

export type Refusal =
  | { reason: 'denied' | 'unlisted' | 'too_many_requests' }
  | { reason: 'denied_address' | 'private_address'; address: string }
  | { reason: 'pending' | 'user_denied'; id: string };

const RELAUNCH = 'and launch the terminal again';

function explain(refusal: Refusal, port: number): [cause: string, remedy: string] {
  switch (refusal.reason) {
    case 'denied':
      return ["it is in the profile's network.deny", `The user can remove it there, ${RELAUNCH}`];
    case 'unlisted':
      return ["it is not in the profile's network.allow", `The user can add it there, ${RELAUNCH}`];
    case 'denied_address':
      return [
        `it resolves to ${refusal.address}, which is in the profile's network.deny`,
        `The user can remove it there, ${RELAUNCH}`,
      ];
    case 'private_address':
      return [
        `it resolves to the local or private address ${refusal.address}`,
        `The user can add ${formatDestination({ host: refusal.address, port })} to the profile's network.allow, ${RELAUNCH}`,
      ];
    case 'pending':
      return [
        "it needs the user's approval",
        `The user can approve it in the Inbox, or with lmx approve ${refusal.id}. Then retry`,
      ];
    case 'user_denied':
      return ['the user denied it', `The user can undo that with lmx revoke ${refusal.id}`];
    case 'too_many_requests':
      return [
        `${limits.pendingHosts} other hosts are waiting for the user's approval`,
        'The user can answer them in the Inbox. Then retry',
      ];
  }
}

export const refusalCause = ({ port }: Destination, refusal: Refusal) => explain(refusal, port)[0];

/** One line of ASCII, so that it fits in an HTTP status line. */
export function refusalMessage(destination: Destination, refusal: Refusal): string {
  const [cause, remedy] = explain(refusal, destination.port);
  return `leasemux refused ${formatDestination(destination)}: ${cause}. ${remedy}.`;
}

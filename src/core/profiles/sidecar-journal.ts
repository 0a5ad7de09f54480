// Journals what a sandbox was refused. A program that retries, or tries many hosts, must not push out other events.
import { limits } from '../limits.js';
import { appendEvent, type Entry } from '../store/journal.js';
import type { Store } from '../store/store.js';
import type { Requester } from './network/host-approvals.js';

type SidecarEvent = Pick<Entry, 'action' | 'outcome' | 'detail'>;

const PERIOD_MS = 10 * 60_000;

export function sidecarJournal(store: Store, requester: Requester, now = Date.now) {
  const seen = new Set<string | undefined>();
  let periodStart = -Infinity;
  return (event: SidecarEvent): void => {
    if (now() - periodStart >= PERIOD_MS) {
      periodStart = now();
      seen.clear();
    }
    if (seen.has(event.detail) || seen.size > limits.journalledRefusals) return;
    seen.add(event.detail);
    const detail =
      seen.size > limits.journalledRefusals
        ? 'more refusals are left out for up to ten minutes'
        : event.detail;
    try {
      store.dropIfStale();
      const { actor, terminal } = requester;
      appendEvent(store, { ...event, detail, actor, terminal, fence: null });
    } catch {
      // The refusal holds without its entry, and the next lmx command reports the store's failure.
    }
  };
}

import type { Tmux } from './gateway.js';
import { uninterrupted } from './guard.js';
import type { PaneRef } from './guarded-commands.js';
import type { TmuxEvent } from './lease-scripts.js';
import { option } from './options.js';
import { unchanged, when } from './syntax.js';

/** Queues an event in the pane's options to be journaled later, as the takeover key does. */
export async function addPendingEvent(
  tmux: Tmux,
  { instance, pane }: PaneRef,
  event: TmuxEvent,
): Promise<void> {
  const text = `${event.time}/${event.actor}/${event.action}/${event.fence} `;
  const append = when(unchanged({ [option.instance]: instance }), [['set', '-pa', option.unjournaled, text]]);
  // Safe to retry, because the journal deduplicates events.
  await tmux.request(uninterrupted(pane.id, [append]), { repeatable: true });
}

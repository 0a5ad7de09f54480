import type { Tmux } from './gateway.js';
import { uninterrupted } from './guard.js';
import type { SeenPane } from './guarded-commands.js';
import type { TmuxEvent } from './lease-scripts.js';
import { option } from './options.js';
import { unchanged, when } from './syntax.js';

/** Adds to the events that wait in the pane for the journal, as the takeover key does. */
export async function addPendingEvent(
  tmux: Tmux,
  { instance, pane }: SeenPane,
  event: TmuxEvent,
): Promise<void> {
  const text = `${event.time}/${event.actor}/${event.action}/${event.fence} `;
  const append = when(unchanged({ [option.instance]: instance }), [['set', '-pa', option.unjournaled, text]]);
  // The journal keeps a repeated event once.
  await tmux.request(uninterrupted(pane.id, [append]), { repeatable: true });
}

import type { Tmux } from './gateway.js';
import type { SeenPane } from './guarded-commands.js';
import { option } from './options.js';

export interface CaptureOptions {
  /** How many lines of history to include. */
  scrollback?: number;
  ansi?: boolean;
  /** Keep lines as the screen breaks them. */
  wrapped?: boolean;
}

/** The pane's text, or null if the pane has gone. Looking resizes nothing. */
export async function capturePane(
  tmux: Tmux,
  { instance, pane }: SeenPane,
  options: CaptureOptions,
): Promise<string | null> {
  const { scrollback = 0, ansi, wrapped } = options;
  const flags = `-p${ansi ? 'e' : ''}${wrapped ? '' : 'J'}`;
  const reply = await tmux.request(
    [
      ['display', '-p', `#{${option.instance}}`],
      ['capture-pane', flags, '-t', pane.id, '-S', String(-scrollback)],
    ],
    { repeatable: true },
  );
  const header = `${instance}\n`;
  return reply.outcome === 'done' && reply.stdout.startsWith(header)
    ? reply.stdout.slice(header.length)
    : null;
}

// Tells a user who attaches or switches how to come back, in their own key bindings.
import type { Tmux } from './gateway.js';

const ways = {
  detach: { command: 'detach-client', purpose: 'detach and come back' },
  switch: { command: 'switch-client -l', purpose: 'go back to the previous session' },
};

export type WayBack = keyof typeof ways;

/** `listing` is the prefix key on the first line, then the output of `list-keys`. */
function wayBackText(way: WayBack, listing: string): string {
  const { command, purpose } = ways[way];
  const [prefix = ''] = listing.split('\n', 1);
  const binding = new RegExp(`^bind-key +(?:-r +)?-T (prefix|root) +\\\\?(\\S+) +${command}$`, 'm');
  const [, table, key] = binding.exec(listing) ?? [];
  if (!key) return `To ${purpose}, run: tmux ${command}`;
  return `Press ${table === 'prefix' ? `${prefix} then ` : ''}${key} to ${purpose}. This terminal keeps running.`;
}

export async function describeWayBack(tmux: Tmux, way: WayBack): Promise<string> {
  const { stdout } = await tmux.request([['show', '-gv', 'prefix'], ['list-keys']], { repeatable: true });
  return wayBackText(way, stdout);
}

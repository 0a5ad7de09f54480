import { builtInAgents } from '../../agents/built-in/table.js';
import { agentCommands } from '../../agents/catalogue.js';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { PERSON } from '../../shapes.js';
import { removeServerAdditions } from '../../tmux/takeover-key.js';

// Lower-case g is free in tmux's own key table, and prefix G is bound with the first lease.
const tmuxLines = [
  '# prefix g opens the switcher.',
  "bind-key g display-popup -E -w 85% -h 80% 'lmx --popup'",
  '# What is blocked, failed, done and working, at the right of the status bar.',
  "if -F '#{m:*lmx statusline*,#{status-right}}' '' \"set -ga status-right ' #(lmx statusline)'\"",
  'set -g status-right-length 80',
];

export async function agents(call: Call): Promise<{ agents: string[] }> {
  return { agents: [...(await agentCommands(call)).keys()] };
}

export async function setup(
  call: Call,
  { remove }: { remove?: boolean },
): Promise<{ removed: boolean; tmux: string[]; mcp: { agent: string; how: string }[] }> {
  if (remove && call.actor !== PERSON)
    throw new LeasemuxError(
      'not_allowed',
      'Only the person may remove the takeover key.',
      'Ask the person to do it.',
    );
  if (remove) {
    await removeServerAdditions(call.tmux);
    return { removed: true, tmux: [], mcp: [] };
  }
  const known = await Promise.all([...builtInAgents.values()].map(({ load }) => load()));
  return {
    removed: false,
    tmux: tmuxLines,
    mcp: known.map(({ agent }) => ({ agent: agent.title, how: agent.registration })),
  };
}

import { builtInAgents } from '../../agents/built-in/table.js';
import { agentCommands } from '../../agents/catalogue.js';
import type { Call } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { profileCatalogue } from '../../profiles/catalogue.js';
import { confines } from '../../profiles/profile.js';
import { PERSON } from '../../types.js';
import { shellWord } from '../../format/text.js';
import { removeServerAdditions } from '../../tmux/takeover-key.js';
import { rootFor } from '../../workspaces/root.js';
import { checkSandbox } from '../doctor/sandbox.js';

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

interface Sandboxing {
  /** The profile that the registrations name. Null where no sandbox works. */
  profile: string | null;
  notes: string[];
}

/** The user's `agent_profile` if that confines: workspace-write on top of it would undo its mounts. */
async function profileToRegister(call: Call): Promise<string> {
  const preferred = call.preferences().agent_profile;
  const catalogue = await profileCatalogue(call, rootFor(call)).catch((error: unknown) => {
    if (!isFailure(error)) throw error;
  });
  const isUsable = catalogue?.names.includes(preferred) && confines(catalogue.resolve([preferred]));
  return isUsable ? preferred : 'workspace-write';
}

async function chooseSandbox(call: Call): Promise<Sandboxing> {
  const { status, detail, remedy } = await checkSandbox(call);
  if (status !== 'ok') {
    const consequence =
      'No sandbox works here, so these have no --profile: agents get your full access, or no terminal if agent_profile confines.';
    return { profile: null, notes: [consequence, detail, remedy] };
  }
  const profile = await profileToRegister(call);
  const notes = [`--profile ${shellWord(profile)} puts its terminals in a sandbox.`];
  if (profile !== call.preferences().agent_profile) {
    notes.push(
      `It does not cover agents that lmx launches. For every agent: lmx config set agent_profile ${profile}`,
    );
  }
  return { profile, notes };
}

export async function setup(
  call: Call,
  { remove }: { remove?: boolean },
): Promise<{
  removed: boolean;
  tmux: string[];
  mcp: { agent: string; how: string }[];
  sandbox?: Sandboxing;
}> {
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
  const sandbox = await chooseSandbox(call);
  const args = ['mcp', ...(sandbox.profile === null ? [] : ['--profile', sandbox.profile])];
  return {
    removed: false,
    tmux: tmuxLines,
    mcp: known.map(({ agent }) => ({ agent: agent.title, how: agent.registration(args) })),
    sandbox,
  };
}

import { agentNames, allAgents, ignoringConfigErrors } from '../../agents/catalogue.js';
import { registrationText } from '../../agents/launching.js';
import type { Call } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { shellWord } from '../../format/text.js';
import { profileCatalogue } from '../../profiles/catalogue.js';
import { confines } from '../../profiles/profile.js';
import { removeServerAdditions } from '../../tmux/takeover-key.js';
import { PERSON } from '../../types.js';
import { rootFor } from '../../workspaces/root.js';
import { checkSandbox } from '../doctor/sandbox.js';

// tmux does not bind prefix g by default. leasemux binds prefix G when the first lease is acquired.
const tmuxLines = [
  '# prefix g opens the switcher.',
  "bind-key g display-popup -E -w 85% -h 80% 'lmx --popup'",
  '# Show blocked, failed, done and working counts on the right of the status bar.',
  "if -F '#{m:*lmx statusline*,#{status-right}}' '' \"set -ga status-right ' #(lmx statusline)'\"",
  'set -g status-right-length 80',
];

export async function agents(call: Call): Promise<{ agents: string[] }> {
  return { agents: await agentNames(call) };
}

export interface Sandboxing {
  /** The profile used in the MCP registrations. Null if sandboxing is unavailable. */
  profile: string | null;
  notes: string[];
}

/**
 * Prefers the user's `agent_profile` if it is sandboxed, because adding workspace-write would cancel its
 * mounts.
 */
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
      'No sandbox works here, so these have no --profile. Agents get your full access, or no terminal at all if agent_profile requires a sandbox.';
    return { profile: null, notes: [consequence, detail, remedy] };
  }
  const profile = await profileToRegister(call);
  const notes = [`--profile ${shellWord(profile)} runs the agent's terminals in a sandbox.`];
  if (profile !== call.preferences().agent_profile) {
    notes.push(
      `It does not apply to agents that lmx launches. To restrict every agent, run: lmx config set agent_profile ${profile}`,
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
      'Only the user may remove the takeover key.',
      'Ask the user to do it.',
    );
  if (remove) {
    await removeServerAdditions(call.tmux);
    return { removed: true, tmux: [], mcp: [] };
  }
  const known = await allAgents(ignoringConfigErrors(call));
  const sandbox = await chooseSandbox(call);
  const argv = ['lmx', 'mcp', ...(sandbox.profile === null ? [] : ['--profile', sandbox.profile])];
  return {
    removed: false,
    tmux: tmuxLines,
    mcp: known.flatMap(({ name, title = name, registration }) =>
      registration === undefined ? [] : { agent: title, how: registrationText(registration, argv) },
    ),
    sandbox,
  };
}

import { trustProject } from '../../config/project.js';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { lapseEdited } from '../../profiles/approvals.js';
import { PERSON } from '../../shapes.js';
import { removeServerAdditions } from '../../tmux/takeover-key.js';
import { findRoot } from '../../workspaces/root.js';

export async function trust(
  call: Call,
  { dir = '.', exact, digest }: { dir?: string; exact?: boolean; digest?: string },
): Promise<{ outcome: 'trusted'; file: string | null; commands: string[] }> {
  const root = findRoot(dir, { cwd: call.cwd, home: call.paths.home, exact });
  call.note({ detail: root });
  const trusted = await trustProject(call, root, digest);
  await lapseEdited(call, root);
  return { outcome: 'trusted', ...trusted };
}

const registrations = [
  { agent: 'Claude Code', how: 'claude mcp add --scope user leasemux -- lmx mcp' },
  {
    agent: 'Codex',
    how: '# In ~/.codex/config.toml. Codex passes on only the variables that are named.\n[mcp_servers.leasemux]\ncommand = "lmx"\nargs = ["mcp"]\nenv_vars = ["TMUX", "TMUX_PANE"]',
  },
  { agent: 'Gemini CLI', how: 'gemini mcp add --scope user leasemux lmx mcp' },
  {
    agent: 'opencode',
    how: '// In ~/.config/opencode/opencode.json\n{ "mcp": { "leasemux": { "type": "local", "command": ["lmx", "mcp"] } } }',
  },
];

export async function setup(
  call: Call,
  { remove }: { remove?: boolean },
): Promise<{ removed: boolean; mcp: typeof registrations }> {
  if (remove && call.actor !== PERSON)
    throw new LeasemuxError(
      'not_allowed',
      'Only the person may remove the takeover key.',
      'Ask the person to do it.',
    );
  if (remove) await removeServerAdditions(call.tmux);
  return { removed: Boolean(remove), mcp: remove ? [] : registrations };
}

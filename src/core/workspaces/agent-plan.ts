import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { agentStarts, CONVERSATION_FILE, flagged, resumeArguments } from '../agents/launching.js';
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { didYouMean } from '../spelling.js';
import { randomUuid } from '../system/digest.js';
import { findProgram, readIfPossible } from '../system/files.js';
import { ownArgv } from '../system/helpers.js';
import { type Folders, makeFolder } from '../terminals/folders.js';
import type { Program } from '../terminals/program.js';
import { shellLine } from '../text.js';

export interface AgentRequest {
  agent: string;
  prompt?: string;
  /** The conversation to go on with. */
  resume?: string;
  args: readonly string[];
  /** The name under which the agent's own calls are made. */
  actor: string;
}

function hasOwnSetting({ env, paths }: Call, agent: string): boolean {
  if (agent === 'opencode') return Boolean(env.OPENCODE_CONFIG_CONTENT);
  return (
    agent === 'codex' &&
    /^\s*notify\s*=/m.test(
      readIfPossible(join(env.CODEX_HOME ?? join(paths.home, '.codex'), 'config.toml')) ?? '',
    )
  );
}

// A conversation that never had a prompt cannot be resumed, and the agent then fails at once.
function orElse(first: readonly string[], second: readonly string[]): string[] {
  const script = `trap : INT; began=$(date +%s); ${shellLine(first)} && exit; status=$?; [ $(($(date +%s) - began)) -le 15 ] || exit $status; exec "$@"`;
  return ['/bin/sh', '-c', script, 'sh', ...second];
}

/** Checks the request now. The program is made once the terminal has its folder. */
export async function planAgent(
  call: Call,
  { agent, prompt, resume, args, actor }: AgentRequest,
): Promise<(folders: Folders) => Program> {
  const { agents = new Map<string, never>() } = await call.userFile('agents');
  const declared = agents.get(agent);
  const start = Object.hasOwn(agentStarts, agent) ? agentStarts[agent] : undefined;
  if (!start && !declared) {
    const names = [...new Set([...Object.keys(agentStarts), ...agents.keys()])];
    throw new LeasemuxError(
      'bad_input',
      `There is no agent "${agent}".`,
      `${didYouMean(agent, names)}The agents are: ${names.join(', ')}`,
    );
  }
  const command = declared?.command ?? agent;
  if (!findProgram(command, call.env)) {
    throw new LeasemuxError(
      'launch_failed',
      `${command} is not installed, or not on PATH.`,
      'Install it, or set its `command` under `agents` in your leasemux.yaml.',
    );
  }
  const allArgs = [...(declared?.args ?? []), ...args];
  if (!start) {
    const promptArgs = declared?.prompt_flag
      ? flagged(declared.prompt_flag, prompt)
      : prompt === undefined
        ? []
        : [prompt];
    return () => ({ argv: [command, ...allArgs, ...promptArgs] });
  }

  // In arguments and named variables, because some agents give their servers little of their environment.
  const mcp = {
    argv: [...ownArgv(), 'mcp', '--as', actor, '--socket', call.tmux.socket.path],
    env: { XDG_CONFIG_HOME: join(call.paths.config, '..'), XDG_STATE_HOME: join(call.paths.state, '..') },
  };
  return ({ root: folder }) => {
    const launch = {
      prompt,
      args: allArgs,
      mcp,
      folder,
      conversationId: randomUuid(),
      hasOwnSetting: hasOwnSetting(call, agent),
    };
    const fresh = start(launch);
    const resumed =
      resume === undefined
        ? undefined
        : start({ ...launch, args: [...allArgs, ...resumeArguments(agent, resume)] });
    const files = {
      ...fresh.files,
      ...(resume !== undefined && { [CONVERSATION_FILE]: JSON.stringify({ session_id: resume }) }),
    };
    makeFolder(folder);
    for (const [name, text] of Object.entries(files))
      writeFileSync(join(folder, name), text, { mode: 0o600 });
    const freshArgv = [command, ...fresh.args];
    return { argv: resumed ? orElse([command, ...resumed.args], freshArgv) : freshArgv, env: fresh.env };
  };
}

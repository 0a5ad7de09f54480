import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Agent, agentNamed, agentNames } from '../agents/catalogue.js';
import { type AgentStart, agentStart, recordIdCommand } from '../agents/launching.js';
import type { Call, Scope } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { didYouMean } from '../format/suggest.js';
import { shellLine } from '../format/text.js';
import { randomUuid } from '../system/digest.js';
import { findProgram, makeFolder } from '../system/files.js';
import { ownArgv } from '../system/helpers.js';
import type { Folders } from '../terminals/folders.js';
import type { Program } from './program.js';

export interface AgentRequest {
  agent: string;
  prompt?: string;
  /** The id of the conversation to resume. */
  resume?: string;
  args: readonly string[];
  /** The actor name that the agent's own lmx calls use. */
  actor: string;
  unattended?: boolean;
  scope?: Scope['reach'];
}

/** How long an agent may take to find that it cannot resume. Gemini needs over 15 s on a busy machine. */
const STARTUP_FAILURE_SECONDS = 45;

/**
 * Resumes, and starts afresh if that fails at startup, as it does for a conversation that never had a prompt.
 * If both fail, the agent itself is broken, so the old conversation's id is kept for the next try.
 */
function resumeOrStartFresh(
  command: string,
  resumed: AgentStart,
  fresh: AgentStart,
  folder: string,
): string[] {
  const attempt = (line: string) =>
    `began=$(date +%s); ${line} && exit; status=$?; [ $(($(date +%s) - began)) -le ${STARTUP_FAILURE_SECONDS} ] || exit $status`;
  const script = [
    'trap : INT',
    attempt(shellLine([command, ...resumed.args])),
    recordIdCommand(fresh, folder),
    attempt('"$@"'),
    recordIdCommand(resumed, folder),
    'exit $status',
  ];
  return ['/bin/sh', '-c', script.join('; '), 'sh', command, ...fresh.args];
}

export async function requireAgent(call: Call, agent: string): Promise<Agent> {
  const names = await agentNames(call);
  if (!names.includes(agent)) {
    throw new LeasemuxError(
      'bad_input',
      `There is no agent "${agent}".`,
      `${didYouMean(agent, names)}Available agents: ${names.join(', ')}`,
    );
  }
  return agentNamed(call, agent);
}

/** Validates the request, and returns the `setUp` function for the terminal's plan. */
export async function planAgent(
  call: Call,
  { agent, prompt, resume, args, actor, unattended, scope }: AgentRequest,
): Promise<(folders: Folders) => Program> {
  const definition = await requireAgent(call, agent);
  const { command } = definition;
  if (!findProgram(command, call.env)) {
    throw new LeasemuxError(
      'launch_failed',
      `${command} is not installed, or not on PATH.`,
      'Install it, or set its `command` under `agents` in your leasemux.yaml.',
    );
  }
  if (prompt !== undefined && definition.accepts_prompt === false) {
    throw new LeasemuxError(
      'bad_input',
      `${agent} cannot take a prompt at launch.`,
      'Launch it without a prompt, then send the prompt with lmx send.',
    );
  }

  // Passed as arguments and explicit variables, because some agents give MCP servers a minimal environment.
  const mcp = {
    argv: [
      ...ownArgv(),
      'mcp',
      '--as',
      actor,
      '--socket',
      call.tmux.socket.path,
      ...(scope ? ['--scope', scope] : []),
    ],
    env: { XDG_CONFIG_HOME: join(call.paths.config, '..'), XDG_STATE_HOME: join(call.paths.state, '..') },
  };
  return ({ root: folder }) => {
    const allArgs = [...(definition.args ?? []), ...args];
    const launch = { prompt, args: allArgs, mcp, folder, unattended, env: call.env, home: call.paths.home };
    const fresh = agentStart(definition, { ...launch, conversation: { id: randomUuid(), resume: false } });
    const resumed =
      resume !== undefined && definition.resume?.length
        ? agentStart(definition, { ...launch, conversation: { id: resume, resume: true } })
        : undefined;
    makeFolder(folder);
    for (const [name, text] of Object.entries({ ...fresh.files, ...resumed?.files }))
      writeFileSync(join(folder, name), text, { mode: 0o600 });
    return {
      argv: resumed ? resumeOrStartFresh(command, resumed, fresh, folder) : [command, ...fresh.args],
      env: (resumed ?? fresh).env,
      mcpServer: mcp,
    };
  };
}

// Builds an agent's command line from its definition. All of it applies to one launch only: the agent's
// config files are never changed.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { AgentDefinition, LaunchOption } from '../config/agent-schema.js';
import { fillTemplate, placeholdersIn, type TemplateValues } from '../config/agent-templates.js';
import { shellWord } from '../format/text.js';
import type { Environment } from '../system/environment.js';
import { matchesIn } from './locations.js';
import { resumeArgs } from './resume-arguments.js';
import { readStart } from './transcripts/files.js';

export interface AgentLaunch {
  prompt: string | undefined;
  /** The user's own arguments for the agent. */
  args: readonly string[];
  mcp: { argv: readonly string[]; env: Record<string, string> };
  /** The terminal's own folder. */
  folder: string;
  /** The conversation to resume, or an unused id for a new one. */
  conversation: { id: string; resume: boolean };
  /** Skip the agent's permission prompts. */
  unattended?: boolean;
  env: Environment;
  home: string;
}

export interface AgentStart {
  args: string[];
  env: Record<string, string>;
  /** Files to create in the terminal's folder. */
  files: Record<string, string>;
}

const CONVERSATION_FILE = 'conversation';

function promptArgs(flag: string | undefined, prompt: string | undefined): string[] {
  if (prompt === undefined) return [];
  if (flag === undefined) return [prompt];
  return prompt.startsWith('-') && flag !== '--' ? [`${flag}=${prompt}`] : [flag, prompt];
}

function isSkipped({ unless: { arg, env, file } = {} }: LaunchOption, launch: AgentLaunch): boolean {
  const matches = (pattern: string, text: string) => new RegExp(pattern, 'mu').test(text);
  if (arg !== undefined && launch.args.some((given) => matches(arg, given))) return true;
  if (env !== undefined && launch.env[env]) return true;
  return file !== undefined && matchesIn(file, launch).length > 0;
}

function assignsId({ args = [], env = {}, file }: LaunchOption): boolean {
  return [...args, ...Object.values(env), file?.text ?? ''].flatMap(placeholdersIn).includes('id');
}

const mcpValues = (argv: readonly string[]): TemplateValues<'registration'> => ({
  mcp_command: argv[0] ?? '',
  mcp_args: argv.slice(1),
  mcp_argv: argv,
});

function valuesFor(
  option: LaunchOption,
  { mcp, folder, conversation }: AgentLaunch,
): TemplateValues<'launch'> {
  const [file, idFile] = [join(folder, option.file?.name ?? ''), join(folder, CONVERSATION_FILE)];
  return {
    ...mcpValues(mcp.argv),
    mcp_env: mcp.env,
    id: conversation.id,
    id_file: idFile,
    save_id: `cat >${shellWord(idFile)}`,
    file,
    file_url: pathToFileURL(file).href,
  };
}

export function agentStart(agent: AgentDefinition, launch: AgentLaunch): AgentStart {
  const { id, resume } = launch.conversation;
  const options = Object.values({ ...agent.launch, ...(launch.unattended && agent.unattended) }).filter(
    (option) => !isSkipped(option, launch) && !(resume && assignsId(option)),
  );
  const resuming = resume ? resumeArgs(agent, id) : [];
  const start: AgentStart = { args: [], env: {}, files: {} };
  const [before, after]: [string[], string[]] = [[], []];
  for (const option of options) {
    const fill = (template: string) => fillTemplate(template, valuesFor(option, launch));
    (option.first ? before : after).push(...(option.args ?? []).map(fill));
    for (const [name, value] of Object.entries(option.env ?? {})) start.env[name] = fill(value);
    if (option.file) start.files[option.file.name] = fill(option.file.text);
  }
  if (resume || options.some(assignsId)) start.files[CONVERSATION_FILE] = JSON.stringify({ session_id: id });
  const prompt = promptArgs(agent.prompt_flag, launch.prompt);
  return { ...start, args: [...before, ...launch.args, ...resuming, ...after, ...prompt] };
}

/** A shell command that records the id that this start assigns, if any. */
export function recordIdCommand({ files }: AgentStart, folder: string): string {
  const text = files[CONVERSATION_FILE];
  return text === undefined
    ? ':'
    : `printf %s ${shellWord(text)} >${shellWord(join(folder, CONVERSATION_FILE))}`;
}

/** The instructions for registering this command as an agent's MCP server. */
export const registrationText = (template: string, argv: readonly string[]) =>
  fillTemplate(template, mcpValues(argv));

export function conversationIdIn(text: string | null): string | null {
  return /"(?:session_id|thread-id)": ?"([\w-]+)"/.exec(text ?? '')?.[1] ?? null;
}

/** The part of a terminal's folder that a sandboxed agent can write to. It holds the files of its launch. */
export const sandboxedLaunchFolder = (folder: string) => join(folder, 'agent');

/** Reads the conversation id from a terminal's folder. Returns null until the agent has reported one. */
export const conversationIdAt = (folder: string) =>
  conversationIdIn(
    readStart(join(folder, CONVERSATION_FILE)) ||
      readStart(join(sandboxedLaunchFolder(folder), CONVERSATION_FILE)),
  );

// How each agent takes a first prompt, our MCP server and a way to tell its conversation id, for one
// launch. No config file of the agent's is edited, and no permission check is touched.
import { join } from 'node:path';
import type { Environment } from '../system/environment.js';
import { readIfPossible } from '../system/files.js';
import type { AgentRules } from './rules.js';

export interface AgentLaunch {
  prompt: string | undefined;
  /** The user's own arguments for the agent. */
  args: readonly string[];
  mcp: { argv: readonly string[]; env: Record<string, string> };
  /** The terminal's own folder. The conversation id is to be written to `CONVERSATION_FILE` in it. */
  folder: string;
  conversationId: string;
  env: Environment;
  home: string;
}

export interface AgentStart {
  args: string[];
  env?: Record<string, string>;
  /** Files to make in the terminal's folder. */
  files?: Record<string, string>;
}

/** All that leasemux knows of one coding agent, but for its row in built-in/table.ts. */
export interface BuiltInAgent {
  title: string;
  rules: AgentRules;
  /** What `lmx setup` prints for it, to have it run `lmx` with these arguments. */
  registration(args: readonly string[]): string;
  /** Goes before the id of a conversation to go on with. */
  resumeArgument: string;
  start(launch: AgentLaunch): AgentStart;
}

export const CONVERSATION_FILE = 'conversation';

export const conversationFile = (id: string) => ({ [CONVERSATION_FILE]: JSON.stringify({ session_id: id }) });

export const positional = (prompt: string | undefined) => (prompt === undefined ? [] : ['--', prompt]);

export function flagged(flag: string, prompt: string | undefined): string[] {
  if (prompt === undefined) return [];
  return prompt.startsWith('-') ? [`${flag}=${prompt}`] : [flag, prompt];
}

/** A new id, unless the user's arguments choose a conversation. */
export function chosenId({
  args,
  conversationId,
}: AgentLaunch): Required<Pick<AgentStart, 'args' | 'files'>> {
  if (args.some((arg) => /^(-[rc]|--(resume|continue|session-id))(=|$)/.test(arg)))
    return { args: [], files: {} };
  return {
    args: ['--session-id', conversationId],
    files: conversationFile(conversationId),
  };
}

export function conversationIdIn(text: string | null): string | null {
  return /"(?:session_id|thread-id)": ?"([\w-]+)"/.exec(text ?? '')?.[1] ?? null;
}

/** The conversation of the agent whose terminal has this folder, once it is known. */
export const conversationIdAt = (folder: string) =>
  conversationIdIn(readIfPossible(join(folder, CONVERSATION_FILE)));

// Builds an agent's command line: its first prompt, our MCP server, and a way to report its conversation id.
// All of it applies to one launch only. The agent's config files and permission checks are never changed.
import { join } from 'node:path';
import type { Environment } from '../system/environment.js';
import { readIfPossible } from '../system/files.js';
import type { AgentRules } from './rules.js';

export interface AgentLaunch {
  prompt: string | undefined;
  /** The user's own arguments for the agent. */
  args: readonly string[];
  mcp: { argv: readonly string[]; env: Record<string, string> };
  /** The terminal's own folder. The conversation id must be written to `CONVERSATION_FILE` in it. */
  folder: string;
  conversationId: string;
  env: Environment;
  home: string;
}

export interface AgentStart {
  args: string[];
  env?: Record<string, string>;
  /** Files to create in the terminal's folder. */
  files?: Record<string, string>;
}

/** The definition of a built-in coding agent. What is needed to recognise it is in built-in/table.ts. */
export interface BuiltInAgent {
  title: string;
  rules: AgentRules;
  /** The instructions that `lmx setup` prints to register `lmx ARGS` as its MCP server. */
  registration(args: readonly string[]): string;
  /** The argument that precedes the id of a conversation to resume. */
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

/** Assigns a new conversation id, unless the user's arguments already select a conversation. */
export function assignConversationId({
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

/** Reads the conversation id from a terminal's folder. Returns null until the agent has reported one. */
export const conversationIdAt = (folder: string) =>
  conversationIdIn(readIfPossible(join(folder, CONVERSATION_FILE)));

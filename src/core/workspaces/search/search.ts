// Searches terminals one at a time, so that only one scrollback is in memory.
import { setImmediate } from 'node:timers/promises';
import type { Call } from '../../context.js';
import { isFailure, LeasemuxError, messageOf } from '../../errors.js';
import { cutAround, type SearchMatch } from '../../format/search-match.js';
import { isAgent } from '../../leases/lease-state.js';
import { limits } from '../../limits.js';
import { throwIfCancelled } from '../../system/waiting.js';
import { agentOf, transcriptOf } from '../../terminals/answer/conversation.js';
import type { TerminalHandle } from '../../terminals/handle.js';
import { policyFor } from '../../terminals/policy.js';
import { boundsFor } from '../../terminals/run/paging.js';
import { loadInventory, type WorkspaceHandle } from '../inventory.js';
import { findWorkspace, requireReachable, requireRunning, resolveTarget } from '../resolve.js';
import { isInScope } from '../scope.js';
import { parseTarget } from '../target.js';
import { inBatches, type Line, screenLines, transcriptLines } from './lines.js';
import { type Matcher, matcherFor } from './matcher.js';

export interface SearchInput {
  text: string;
  regex?: boolean;
  in?: string;
  limit?: number;
}

export interface SearchResult {
  /** By terminal, and oldest first within each screen and transcript. */
  matches: SearchMatch[];
  /** There are more matches than the limit. Those that are listed for a terminal are its newest. */
  truncated: boolean;
  /** One for each terminal or transcript that could not be searched. */
  warnings: string[];
}

const CONTEXT_LINES = 2;

type Place = Pick<SearchMatch, 'terminal' | 'paneId' | 'instance' | 'source'>;

function matchOf(place: Place, { text, within, index, ...position }: Line, start: number, end: number) {
  const context = (from: number, to: number) =>
    within.slice(Math.max(0, from), to).map((line) => cutAround(line.trimEnd()).line);
  const match: SearchMatch = {
    ...place,
    ...cutAround(text, start, end),
    ...position,
    before: context(index - CONTEXT_LINES, index),
    after: context(index + 1, index + 1 + CONTEXT_LINES),
  };
  // A slice of a string keeps the whole scrollback in memory.
  return structuredClone(match);
}

class Search {
  readonly result: SearchResult = { matches: [], truncated: false, warnings: [] };
  private room: { matches: number; bytes: number };

  constructor(
    private readonly call: Call,
    private readonly matcher: Matcher,
    limit: number,
  ) {
    this.room = { matches: limit, bytes: isAgent(call.actor) ? limits.replyBytes : Infinity };
  }

  async inTerminal({ root, instance }: WorkspaceHandle, terminal: TerminalHandle): Promise<void> {
    const { call } = this;
    requireReachable(call, terminal);
    const { bounds } = await policyFor(call, terminal, root, 'read');
    const { secretStrings = [] } = boundsFor(call, bounds);
    const place = { terminal: terminal.address, paneId: terminal.paneId, instance };
    const screen = await terminal.capture({ scrollback: Infinity });
    await this.inLines({ ...place, source: 'screen' }, screenLines(screen, secretStrings));
    if (this.result.truncated) return;
    try {
      const agent = await agentOf(call, terminal);
      if (!agent?.definition.transcript) return;
      const transcript = await transcriptOf(call, terminal, agent);
      const lines = transcriptLines(transcript?.entries() ?? [], secretStrings);
      await this.inLines({ ...place, source: 'transcript' }, lines);
    } catch (error) {
      if (isFailure(error, 'bad_input', 'cancelled')) throw error;
      // The format is private, and a new version may change it in any way.
      this.result.warnings.push(
        `The transcript of ${terminal.address} was not searched: ${messageOf(error)}`,
      );
    }
  }

  private async inLines(place: Place, lines: Iterable<Line | null>): Promise<void> {
    const matches: SearchMatch[] = [];
    for (const batch of inBatches(lines)) {
      // Lets the TUI handle a key, and a cancellation arrive.
      await setImmediate();
      throwIfCancelled(this.call.signal);
      for (const [index, start, end] of await this.matcher.hitsIn(batch.map(({ text }) => text))) {
        const match = matchOf(place, batch[index] as Line, start, end);
        if (!this.takeRoomFor(match)) break;
        matches.push(match);
      }
      if (this.result.truncated) break;
    }
    if (matches.length === 0) return;
    matches.reverse();
    this.result.matches.push(...matches);
    this.call.onPartial?.({ matches });
  }

  private takeRoomFor(match: SearchMatch): boolean {
    this.room.matches--;
    this.room.bytes -= Buffer.byteLength(JSON.stringify(match));
    this.result.truncated = this.room.matches < 0 || this.room.bytes < 0;
    return !this.result.truncated;
  }
}

/** Unlike most targets, a workspace may have terminals outside an agent's scope. They are left out later. */
async function workspacesToSearch(call: Call, target: string | undefined): Promise<WorkspaceHandle[]> {
  if (target === undefined) return (await loadInventory(call, { claim: false })).workspaces;
  const parsed = parseTarget(target);
  if (parsed.kind !== 'workspace') {
    const { workspace, terminal } = await resolveTarget(call, { target });
    return [{ ...workspace, terminals: terminal ? [terminal] : [] }];
  }
  const workspace = findWorkspace(call, await loadInventory(call, { claim: false }), parsed.workspace);
  requireRunning(workspace);
  return [workspace];
}

/** A window that is linked into several sessions is searched once. */
async function terminalsToSearch(call: Call, target: string | undefined) {
  const workspaces = await workspacesToSearch(call, target);
  const visible = workspaces.flatMap((workspace) =>
    workspace.terminals
      .filter((terminal) => isInScope(call, workspace, terminal))
      .map((terminal) => ({ workspace, terminal })),
  );
  const seen = new Set<string>();
  return visible.filter(({ terminal: { id } }) => !seen.has(id) && seen.add(id));
}

export async function search(call: Call, input: SearchInput): Promise<SearchResult> {
  const { text, regex = false, limit = limits.searchMatches } = input;
  if (limit < 1 || limit > limits.maxSearchMatches)
    throw new LeasemuxError(
      'bad_input',
      `--limit must be from 1 to ${limits.maxSearchMatches}.`,
      'To see fewer matches, use --in or a longer text.',
    );
  const matcher = matcherFor(text, regex);
  const running = new Search(call, matcher, limit);
  try {
    for (const { workspace, terminal } of await terminalsToSearch(call, input.in)) {
      if (running.result.truncated) break;
      await running.inTerminal(workspace, terminal).catch((error: unknown) => {
        if (!isFailure(error, 'not_found', 'not_allowed')) throw error;
        running.result.warnings.push(`${terminal.address} was not searched. ${error.message}`);
      });
    }
  } finally {
    await matcher.close();
  }
  return running.result;
}

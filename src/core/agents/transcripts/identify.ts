// Decides which conversation a pane is in. Any doubt gives none, because a wrong one is another pane's answer.
import { lastTurn } from './last-turn.js';
import type { AgentProcess, Reader, Transcript } from './reader.js';

export interface PaneFacts {
  /** The conversation that the agent was started in, or that its launch hook last recorded. */
  knownId: string | undefined;
  /** The conversation that a restore resumed here. The user may have started another agent since. */
  restoredId: string | undefined;
  /** The conversations that other terminals are known to be in. */
  otherIds(): string[];
  /** Whether another process of this agent may be running in the same directory. */
  sharesDirectory(): boolean;
  screen(): Promise<string>;
}

/** Enough to be distinctive, and to fit on a line that the screen has not cut off. */
const SAMPLE_CHARACTERS = 40;

/** Agents wrap text, draw borders and render Markdown, which leaves only letters and digits unchanged. */
const lettersOf = (text: string) => text.replace(/[^\p{L}\p{N}]+/gu, '');

function isOnScreen(transcript: Transcript, screen: string): boolean {
  const { prompt, answer } = lastTurn(transcript.entries());
  const samples = [
    lettersOf(prompt ?? '').slice(0, SAMPLE_CHARACTERS),
    lettersOf(answer ?? '').slice(-SAMPLE_CHARACTERS),
  ];
  return samples.some((sample) => sample !== '' && lettersOf(screen).includes(sample));
}

export async function identify(
  reader: Reader,
  agent: AgentProcess,
  pane: PaneFacts,
): Promise<Transcript | undefined> {
  const published = reader.ofProcess?.(agent);
  if (published) return published;

  const isRunning = agent.pids.length > 0;
  const recent = (isRunning && reader.recent?.(agent)) || [];
  const otherIds = recent.length > 0 ? pane.otherIds() : [];
  const candidates = recent.filter(({ id }) => id === pane.knownId || !otherIds.includes(id));
  if (pane.knownId !== undefined) {
    // A conversation that was written to later may be one that the user began or resumed in this pane.
    const writtenAt = candidates.find(({ id }) => id === pane.knownId)?.modifiedAt ?? 0;
    const mayBeReplaced = candidates.some(({ modifiedAt }) => modifiedAt > writtenAt);
    const known = reader.withId(agent, pane.knownId);
    if (known && (!mayBeReplaced || isOnScreen(known, await pane.screen()))) return known;
  }

  // The rest is circumstantial, so the screen must confirm it.
  const [only, ...others] = candidates;
  const isSole = only && others.length === 0 && only.startedAt >= agent.startedAt && !pane.sharesDirectory();
  const { restoredId } = pane;
  const isRestored = restoredId !== undefined && candidates.every(({ id }) => id === restoredId);
  const inferred = isSole
    ? only
    : (reader.ofTitle?.(agent) ?? (isRestored ? reader.withId(agent, restoredId) : undefined));
  return inferred && isOnScreen(inferred, await pane.screen()) ? inferred : undefined;
}

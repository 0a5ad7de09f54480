// Combines the status that an agent publishes itself with what its screen shows.
import type { Classification } from './classify.js';
import type { ClaudeProcess } from './transcripts/claude-process.js';

type ScreenStatus = Classification['status'];

/** For each published status: ours, and the screen's statuses that it overrides. It never overrides a dialog. */
const meanings = new Map<string | undefined, [ScreenStatus, ScreenStatus[]]>([
  ['waiting', ['blocked', ['unknown', 'idle', 'working', 'error']]],
  ['busy', ['working', ['unknown', 'idle']]],
  ['idle', ['idle', ['unknown']]],
]);

export function withPublishedStatus(
  screen: Classification,
  published: ClaudeProcess | undefined,
): Classification {
  const meaning = meanings.get(published?.status);
  if (!published || !meaning) return screen;
  const [status, overrides] = meaning;
  const text = [published.status, published.waitingFor].filter(Boolean).join(': ');
  const evidence = [...screen.evidence, { rule: 'published-status', region: 'process', text }];
  return overrides.includes(screen.status) ? { status, evidence } : { ...screen, evidence };
}

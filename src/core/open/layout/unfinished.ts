import { isProvenDead } from '../../system/identity.js';
import type { TerminalHandle } from '../../terminals/handle.js';
import { typingProgress } from '../../terminals/input/startup-progress.js';

/** It has start-up commands due, and no process is left to type them. */
export function hasOrphanedStartupCommands({ record, folders }: TerminalHandle): boolean {
  if (!record?.typist && !record?.unfinished) return false;
  if (record.typist && !isProvenDead(record.typist)) return false;
  const progress = typingProgress(folders);
  return progress !== null && (!progress.lastClaim || isProvenDead(progress.lastClaim.typist));
}

/** Under the root's lock, this means that the call which made the terminal was interrupted. */
export const isUnfinished = (terminal: TerminalHandle) =>
  Boolean(terminal.record?.unfinished) || hasOrphanedStartupCommands(terminal);

import { isProvenDead } from '../../system/identity.js';
import type { TerminalHandle } from '../../terminals/handle.js';
import { OPENER, typingProgress } from '../../terminals/input/startup-progress.js';

/** Whether the terminal has pending startup commands, but no process to type them. */
export function hasOrphanedStartupCommands({ record, folders }: TerminalHandle): boolean {
  if (!record?.typist && !record?.unfinished) return false;
  if (record.typist && !isProvenDead(record.typist)) return false;
  const progress = typingProgress(folders);
  const writer = progress?.lastClaim?.writer ?? OPENER;
  return progress !== null && (writer === OPENER || isProvenDead(writer));
}

/** While the root's lock is held, true means that the call that created the terminal was interrupted. */
export const isUnfinished = (terminal: TerminalHandle) =>
  Boolean(terminal.record?.unfinished) || hasOrphanedStartupCommands(terminal);

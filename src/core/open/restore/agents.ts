// Brings back the agents that were started by typing in a shell, and results that you have not read.
import type { Turn } from '../../agents/turns.js';
import type { DeclaredCommand } from '../../config/layout/layout.js';
import type { Call } from '../../context.js';
import { readNote } from '../../store/terminal-notes.js';
import type { SavedPane } from '../../store/terminal-records.js';
import { PERSON } from '../../types.js';

/** If an agent triggers the restore, the command is only typed: it would run outside that agent's sandbox. */
export function agentCommand({ actor }: Call, { agent }: SavedPane): DeclaredCommand | undefined {
  // A command with a control character could submit itself.
  if (!agent || /\p{Cc}/u.test(agent.command)) return undefined;
  return { text: agent.command, enter: agent.resumes && actor === PERSON, sleepBeforeMs: 0, sleepAfterMs: 0 };
}

const programOf = ({ text }: DeclaredCommand) => text.trim().split(/\s/, 1)[0];

/** A layout pane whose last command starts the agent resumes it instead. */
export function withAgentResumed(declared: readonly DeclaredCommand[], resume: DeclaredCommand | undefined) {
  const last = declared.at(-1);
  const startsAgent =
    last && resume?.enter && programOf(last) === programOf(resume) && !/[;&|\n]/.test(last.text);
  return startsAgent ? declared.with(-1, { ...last, text: resume.text, enter: true }) : declared;
}

/** The turn is read now, because it can end after the last save. */
function wasUnread({ store }: Call, { terminalId, record, agent }: SavedPane): boolean {
  if (terminalId === undefined || !(record?.codingAgent ?? agent?.resumes)) return false;
  const turn = readNote<Turn>(store, terminalId, 'turn')?.value;
  const isStillStarting = !turn || (turn.phase === 'open' && turn.status === 'starting');
  return turn?.status === 'done' || (record?.unread === true && isStillStarting);
}

/** What a restored terminal's record keeps about its agent. */
export const agentRecordFields = (call: Call, saved: SavedPane) => ({
  unread: wasUnread(call, saved) || undefined,
  resumedConversation: saved.agent?.conversationId,
});

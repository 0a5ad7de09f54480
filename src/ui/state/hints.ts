// The core's hints are written for the CLI. The TUI shows errors and warnings only through this module,
// which names a key instead. A shell command remains only where the TUI has no way to do the same.
import type { ActionName } from '../../core/config/key-table.js';
import { asFailure, type ErrorCode } from '../../core/errors.js';
import type { OperationName } from '../../core/operations/table.js';
import { keyFor } from './keys.js';
import type { State } from './model.js';

export type HintContext = Pick<State, 'keymap' | 'popup'>;

/** An action and what it is for, shown as "Press KEY to PURPOSE", or plain text. */
type Advice = readonly [action: ActionName, purpose: string] | string;
type AdviceByCode = Partial<Record<ErrorCode, Advice>>;

/** For these codes the next step does not depend on the cause, so the core's hint is not used. */
const adviceByCode: AdviceByCode = {
  lease_held: ['take', 'take it'],
  lease_lost: ['take', 'take it again'],
  lease_unreconciled: ['take', 'take it, which repairs the lease'],
  agent_blocked: ['answer', 'answer it'],
  draft_present: ['attach', 'attach, and submit or clear that text'],
  terminal_exited: ['restart', 'restart it'],
  outcome_unknown: 'Check whether it took effect before you try again.',
  internal: 'Try again. If it keeps failing, run in a shell: lmx doctor',
};

const adviceByOperation: Partial<Record<OperationName, AdviceByCode>> = {
  'lease.handoff': { bad_input: ['handoff', "enter another agent's name, without spaces"] },
  approve: { not_found: ['inbox', 'see the pending approvals'] },
  deny: { not_found: ['inbox', 'see the pending approvals'] },
};

/** What to say in place of a sentence that names one of these commands or flags. */
const cliEquivalents: [cli: RegExp, advice: Advice][] = [
  [/\blmx ls\b/, ['terminals', 'see the current terminals']],
  [/\blmx (read|status)\b/, ['watch', 'see its output']],
  [/\blmx send\b(?!.* --keys\b)/, ['send', 'send it text']],
  [/\blmx (signal|wait)\b|--keys\b/, ['attach', 'attach, and press keys there']],
  [/\blmx kill\b/, ['kill', 'kill it']],
  [/\blmx restart\b/, ['restart', 'restart it']],
  // The form cannot pass arguments, so a command that names a program stays.
  [/\blmx launch\b(?!.* --( |agent))/, ['launch', 'start a terminal']],
  [/\blmx open\b(?!.* --(layout|plain|repair))/, ['open', 'open it']],
  [/\blmx worktree add\b/, ['worktree', 'add a worktree']],
  [/\blmx worktree (ls|discarded)\b/, ['worktrees', 'see the worktrees']],
  [/\blmx worktree fix\b/, ['fix', 'ask its agent to fix it']],
  [/\blmx discard\b/, ['discard', 'discard it']],
  [/\blmx check\b/, ['check', 'run the check']],
  [/\blmx lease\b/, ['take', 'take it']],
  [/\blmx (approvals|approve|deny)\b/, ['inbox', 'see the pending approvals']],
  [/\blmx log\b/, ['log', 'see the log']],
  [/--help\b/, ['help', 'see the help']],
  [/\blmx attach\b/, 'Start lmx outside tmux, and attach from there.'],
  [/--to\b/, 'Move to the agent that you mean, and try again.'],
  [/--plain\b/, 'To open it without its layout, run in a shell: lmx open DIR --plain'],
  [/--repair\b/, 'To add its missing panes, run in a shell: lmx open DIR --repair'],
  [/--socket\b/, 'To use another tmux server, quit and run: lmx --socket PATH'],
];

/** When one of these fails, its mode stays open or reopens, and would take a key as text. */
const reopensTextBox: (OperationName | undefined)[] = [
  'send',
  'worktree.add',
  'launch',
  'rename',
  'keystrokes',
];

const shellCommand = /(\blmx|(: |\b[Rr]un )(git|tmux|ssh|bwrap)) .*/;
const hasBareFlag = (text: string) => /(^|[\s(`])--[a-z]/.test(text.replace(shellCommand, ''));
const equivalentsIn = (text: string) =>
  cliEquivalents.filter(([cli]) => cli.test(text)).map(([, advice]) => advice);
const hasEquivalent = (text: string) => equivalentsIn(text).length > 0;

const sentencesOf = (text: string) => text.split(/(?<=[.?])\s+/);

/** The clauses before the first one that is for the CLI, as a sentence. Empty if there are none. */
function clausesBefore(sentence: string, separator: RegExp, isForCli: (text: string) => boolean): string {
  const heads = Array.from(sentence.matchAll(separator), ({ index }) => sentence.slice(0, index));
  const head = heads.findLast((text) => !isForCli(text));
  return head ? `${head}.` : '';
}

function translate(sentence: string, isForCli: (text: string) => boolean, separator = /,? or /g): Advice[] {
  if (!isForCli(sentence)) return [sentence];
  return [clausesBefore(sentence, separator, isForCli), ...equivalentsIn(sentence)];
}

function render(context: HintContext, advice: Advice[], isInTextBox = false): string {
  const sentences = advice.map((one) => {
    if (typeof one === 'string') return one;
    // In the popup every key goes to the filter.
    if (context.popup) return '';
    return `Press ${isInTextBox ? 'Esc, then ' : ''}${keyFor(context, one[0])} to ${one[1]}.`;
  });
  return [...new Set(sentences)].filter(Boolean).join(' ');
}

/** The error's message, followed by a next step that works in the TUI. */
export function explainError(context: HintContext, error: unknown, operation?: OperationName): string {
  const { code, message, hint, details } = asFailure(error);
  // The output of a check or a hook would crowd out the next step. It is in that job's terminal.
  const fact = details.fixable ? message.replace(/:\n[^]*/, '.') : message;
  const fixed = (operation && adviceByOperation[operation]?.[code]) ?? adviceByCode[code];
  const isForCli = (text: string) => hasEquivalent(text) || hasBareFlag(text);
  const advice = fixed ? [fixed] : sentencesOf(hint).flatMap((sentence) => translate(sentence, isForCli));
  const nextStep = render(context, advice, reopensTextBox.includes(operation));
  return `${fact} ${nextStep || 'Fix that and try again.'}`;
}

/**
 * A warning is one text: what happened, then any advice. It can quote another program's output, so only
 * the commands and flags in `cliEquivalents` are replaced, and what happened is always kept.
 */
export function explainWarning(context: HintContext, warning: string): string {
  const [fact = '', ...rest] = sentencesOf(warning);
  const [shortFact, ...advice] = translate(fact, hasEquivalent, /[:;,] /g);
  const later = rest.flatMap((sentence) => translate(sentence, hasEquivalent));
  return render(context, [shortFact || fact, ...advice, ...later]);
}

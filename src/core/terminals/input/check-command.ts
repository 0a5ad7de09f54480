// Works out which line a send would submit to a shell, so that it can be checked against the command rules.
import type { Call } from '../../context.js';
import type { Write } from '../../leases/gate.js';
import { isWaitingForInput } from '../../system/input-wait.js';
import { processes, UNKNOWN } from '../../system/processes.js';
import { processTree } from '../../system/terminate.js';
import type { TerminalHandle } from '../handle.js';
import type { TerminalPolicy } from '../policy.js';
import { interactiveShell } from '../shell/names.js';
import { draftAtPrompt } from '../shell/prompt.js';
import { foregroundShell } from '../shell/state.js';
import { lastInputOf } from './mark.js';
import type { Message } from './message.js';

const submitKeys = ['Enter', 'C-m', 'C-j'];
const harmlessKeys = ['C-d', 'C-l', 'C-z', 'C-\\'];

/**
 * The lines that this input submits when typed after `draft`, or the first key whose effect is unpredictable.
 */
function submittedLines(
  draft: string,
  text: string,
  keys: readonly string[],
): { lines: string[] } | { key: string } {
  if (text.includes('\t')) return { key: 'Tab' };
  const lines: string[] = [];
  let line = draft + text.replace(/\r\n?/g, '\n');
  for (const key of keys) {
    if (submitKeys.includes(key)) lines.push(line);
    if ([...submitKeys, 'C-c', 'C-u'].includes(key)) line = '';
    else if (key === 'BSpace') line = Array.from(line).slice(0, -1).join('');
    else if (key === 'Space' || Array.from(key).length === 1) line += key === 'Space' ? ' ' : key;
    else if (!harmlessKeys.includes(key)) return { key };
  }
  // Without bracketed paste, each line break in the text submits a line, regardless of the keys that follow.
  const pasted =
    /[\r\n]/.test(text) && !submitKeys.includes(keys[0] ?? '') ? [draft + text.replace(/\r\n?/g, '\n')] : [];
  return { lines: [...pasted, ...lines].filter((candidate) => candidate.trim() !== '') };
}

/**
 * Where the system cannot tell whether a program is reading, the line may reach the shell instead. These
 * answers name no standard command, unlike `yes`.
 */
const isShortAnswer = (text: string, keys: readonly string[]) =>
  /^(y|n|no|q|\d*)$/i.test(text) && keys.every((key) => submitKeys.includes(key));

export async function checkSubmittedCommand(
  call: Call,
  terminal: TerminalHandle,
  { text, keys }: Message,
  checkCommand: NonNullable<TerminalPolicy['checkCommand']>,
  write: Write,
): Promise<void> {
  const inForeground = foregroundShell(terminal);
  const shell =
    inForeground?.name ??
    processTree([terminal.pid])
      .map(({ pid }) => interactiveShell(processes.argv(pid)))
      .findLast(Boolean);
  if (!shell || (text === '' && keys.every((key) => key === 'C-c'))) return;

  const draft = await draftAtPrompt(call, terminal, write);
  const isWaiting =
    !draft &&
    (!inForeground || inForeground.state?.phase === 'busy') &&
    (await isWaitingForInput(terminal.pid, terminal.tty));
  const startsLine = !lastInputOf(terminal)?.unfinished;
  const answersProgram = isWaiting === UNKNOWN ? startsLine && isShortAnswer(text, keys) : isWaiting;
  // A program that is waiting for input reads the first line. It may then exit, leaving the rest to the
  // shell.
  const enterAt = /[\r\n]/.test(text) ? -1 : keys.findIndex((key) => submitKeys.includes(key));
  if (answersProgram && !/[\r\n]/.test(text) && (enterAt === -1 || enterAt === keys.length - 1)) return;
  const found = answersProgram
    ? submittedLines('', enterAt === -1 ? text.replace(/^[^\r\n]*[\r\n]/, '') : '', keys.slice(enterAt + 1))
    : submittedLines(draft?.text ?? '', text, keys);

  const described = [
    (draft?.text ?? '') + text,
    ...keys.filter((key) => key !== 'Enter').map((key) => `<${key}>`),
  ].join('');
  if ('key' in found)
    return checkCommand('send', described, {
      opaque: `the effect of the key ${found.key} cannot be predicted`,
    });
  const submits = found.lines.length > 0 || keys.some((key) => submitKeys.includes(key));
  const startIsUnknown = draft
    ? draft.isContinued
    : !answersProgram && (lastInputOf(terminal)?.unfinished ?? 0) > 0;
  if (draft?.inViCommandMode)
    return checkCommand('send', described, { opaque: 'the shell is in vi command mode' });
  if (submits && startIsUnknown)
    return checkCommand('send', described, { opaque: 'the start of the command cannot be read' });
  const line = found.lines.join('\n');
  if (line) await checkCommand('send', line, { line, shell });
}

// Decides whether a shell's last command has failed in a way that the user should hear about.
import { isFailure } from '../../errors.js';
import { shortened } from '../../format/shortened.js';
import { limits } from '../../limits.js';
import { maskSecrets, redact } from '../../redact.js';
import { pollFor } from '../../system/waiting.js';
import type { ScreenView } from '../../tmux/capture.js';
import type { CommandFailure } from '../../types.js';
import type { TerminalHandle } from '../handle.js';
import { type InputMark, lastInputOf } from '../input/mark.js';
import { knownSecretsOf } from '../policy.js';
import type { LastCommand } from '../shell/last-command.js';
import { lastLineOf, linesAbovePrompt } from './last-line.js';

/** SIGINT, SIGQUIT, SIGPIPE from a pager that was quit, and SIGTSTP on macOS and on Linux. */
const USER_STATUSES = [130, 131, 141, 146, 148];
const HISTORY_LINES = 200;
/** A program that handles Ctrl-C prints a few lines, and exits with a status of its own. */
const LINES_AFTER_INTERRUPT = 5;
/** The hooks report the end of a command before the prompt is drawn. */
const PROMPT_DRAWN_MS = 500;

/** After a `run` that printed nothing, the last line is the wrapper that was typed for it. */
const ECHO_OF_RUN = /; _lmx$/;

function isWorthReporting(
  { number, status, durationMs, isDeclared }: LastCommand,
  input: Pick<InputMark, 'agent' | 'run' | 'prompts'> | null,
): boolean {
  if (status === 0 || USER_STATUSES.includes(status)) return false;
  // The agent gets the status of its own run, even if the last input was an answer to its prompt.
  if (input?.agent !== undefined && input.run !== undefined && input.prompts === number) return false;
  return isDeclared || durationMs >= limits.failedCommandMs;
}

/** Whether the terminal echoed Ctrl-C near the end of the last command's output. */
function showsInterrupt(lines: readonly string[], promptSign: string): boolean {
  const recent = lines.slice(-LINES_AFTER_INTERRUPT);
  const commandAt = recent.findLastIndex((line) => line.startsWith(`${promptSign} `));
  return recent.slice(commandAt + 1).some((line) => line.includes('^C'));
}

/** Null if the terminal has closed, or is a headless one of another process. */
async function viewWithPrompt(
  terminal: TerminalHandle,
  { endedAt }: LastCommand,
): Promise<ScreenView | null> {
  const withPrompt = async () => {
    const view = await terminal.view(HISTORY_LINES);
    return view.cursor.column > 0 && view;
  };
  const timeoutMs = Math.min(PROMPT_DRAWN_MS, endedAt + PROMPT_DRAWN_MS - Date.now());
  try {
    return (await pollFor(withPrompt, { timeoutMs })) || (await terminal.view(HISTORY_LINES));
  } catch (error) {
    if (isFailure(error, 'not_found', 'not_allowed')) return null;
    throw error;
  }
}

export async function failureOf(
  terminal: TerminalHandle,
  command: LastCommand,
): Promise<CommandFailure | undefined> {
  if (!isWorthReporting(command, lastInputOf(terminal))) return undefined;
  const view = await viewWithPrompt(terminal, command);
  if (!view) return undefined;
  const { joined, firstRow } = view;
  const lines = linesAbovePrompt(joined, terminal.cwd, firstRow === 0);
  const promptSign = joined.trimEnd().split('\n').at(-1)?.trim().split(' ')[0] ?? '';
  if (showsInterrupt(lines, promptSign)) return undefined;
  const last = lastLineOf(lines);
  const line = ECHO_OF_RUN.test(last) ? '' : redact(last, await knownSecretsOf(terminal));
  return {
    exitCode: command.status,
    endedAt: new Date(command.endedAt).toISOString(),
    line: shortened(maskSecrets(line), limits.questionCharacters),
  };
}

// Brings a shell to an empty prompt with our hooks loaded, or throws an error that explains why it cannot.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { shellWord } from '../../format/text.js';
import type { Write } from '../../leases/gate.js';
import { terminalExited } from '../../leases/refusals.js';
import { makeFolder } from '../../system/files.js';
import { ageOf, processes } from '../../system/processes.js';
import { type TtyMode, ttyMode } from '../../system/tty.js';
import { pollFor } from '../../system/waiting.js';
import type { ScreenView } from '../../tmux/capture.js';
import type { TerminalHandle } from '../handle.js';
import { CONTEXT_ROWS, lastInputOf } from '../input/mark.js';
import { STARTUP_TIMEOUT_MS } from '../input/readiness.js';
import { installedHooks, loadingLine } from './hooks.js';
import { interactiveShell } from './names.js';
import { hooksUnavailable, shellOnSecondTerminal } from './obstacles.js';
import { asHookedShell, type HookedShell } from './quoting.js';
import {
  type ForegroundShell,
  foregroundShell,
  hookObstacle,
  readShellFile,
  type ShellState,
} from './state.js';

/** A command that was sent just before may still be finishing. */
const BUSY_GRACE_MS = 600;
const HOOK_TIMEOUT_MS = 5000;
const CURSOR_MOVE_MS = 150;
const DRAFT_KEY = 'C-M-S-F12';
const MAX_DRAFT_BYTES = 256 * 1024;

function terminalBusy({ address, command }: TerminalHandle): LeasemuxError {
  const target = shellWord(address);
  return new LeasemuxError(
    'terminal_busy',
    `${address} is running ${command} and is not at a shell prompt.`,
    `Answer it with lmx send, stop it with lmx signal ${target} INT, or wait for it. Run: lmx wait ${target} --exit`,
  );
}

function draftPresent({ address }: TerminalHandle): LeasemuxError {
  return new LeasemuxError(
    'draft_present',
    `${address} has a half-typed line at its prompt. It was left unchanged.`,
    'If the line is yours, submit it or clear it with C-c. Then retry.',
  );
}

/** The terminal's mode if the shell is editing a line, and otherwise false. */
async function lineEditingMode(
  terminal: TerminalHandle,
  { name, state }: ForegroundShell,
): Promise<TtyMode | false> {
  const input = lastInputOf(terminal);
  const enterIsUnread =
    input?.submits && input.prompts === state?.prompts && Date.now() - input.time < BUSY_GRACE_MS;
  if (state && (state.phase !== 'prompt' || enterIsUnread)) return false;
  const mode = await ttyMode(terminal.tty);
  if (mode?.canonical !== false) return false;
  // bash's `read -n` also uses raw mode, but unlike readline it leaves CR-to-LF translation on. Without PS0,
  // the hooks do not report that a typed command has started.
  if (name === 'bash') return !mode.translatesEnter && mode;
  // fish enters raw mode before it reads its config.
  return (state !== null || (await terminal.capture()).trim() !== '') && mode;
}

async function isPromptPending(terminal: TerminalHandle, shell: ForegroundShell | null): Promise<boolean> {
  if (shell?.state) return shell.state.phase === 'ending';
  const isStarting = ageOf(shell?.pid ?? terminal.pid) < STARTUP_TIMEOUT_MS;
  if (shell) return isStarting && !lastInputOf(terminal);
  // zsh runs each command of its rc file in the foreground.
  return (
    isStarting &&
    interactiveShell(processes.argv(terminal.pid)) !== null &&
    (await terminal.capture()).trim() === ''
  );
}

type ShellAtPrompt = ForegroundShell & Pick<TtyMode, 'size'>;

async function awaitPrompt(call: Call, terminal: TerminalHandle): Promise<ShellAtPrompt> {
  const graceEnds = Date.now() + BUSY_GRACE_MS;
  const poll = async () => {
    const shell = foregroundShell(terminal);
    if (shell && !asHookedShell(shell.name)) {
      throw new LeasemuxError(
        'not_allowed',
        `${terminal.address} is running ${shell.name}, but run needs bash, zsh or fish.`,
        'Use lmx send instead, or start one of those shells in the terminal.',
      );
    }
    const mode = shell && (await lineEditingMode(terminal, shell));
    if (shell && mode) {
      const refusal = hooksUnavailable(terminal, shell);
      if (refusal) throw refusal;
      // The first prompt may have appeared since the state was read.
      return (shell.state !== null || !foregroundShell(terminal)?.state) && { ...shell, size: mode.size };
    }
    if (Date.now() <= graceEnds) return false;
    const refusal = shell?.state ? null : shellOnSecondTerminal(terminal);
    if (refusal) throw refusal;
    return !(await isPromptPending(terminal, shell)) && 'busy';
  };
  const found = await pollFor(poll, { timeoutMs: STARTUP_TIMEOUT_MS, signal: call.signal });
  if (typeof found === 'object') return found;
  await terminal.refresh();
  throw terminal.exited ? terminalExited(terminal) : terminalBusy(terminal);
}

/** Without hooks, the only way to detect a draft is to try moving the cursor. The move is undone. */
async function cursorCanMove(call: Call, terminal: TerminalHandle, write: Write): Promise<boolean> {
  const position = async () => JSON.stringify((await terminal.view()).cursor);
  const before = await position();
  for (const [key, undo] of [
    ['Left', 'Right'],
    ['Right', 'Left'],
  ] as const) {
    await write({ keys: [key] });
    if (
      await pollFor(async () => (await position()) !== before, {
        timeoutMs: CURSOR_MOVE_MS,
        signal: call.signal,
      })
    ) {
      await write({ keys: [undo] });
      return true;
    }
  }
  return false;
}

async function loadHooks(
  call: Call,
  terminal: TerminalHandle,
  shell: HookedShell,
  write: Write,
): Promise<ForegroundShell> {
  if (await cursorCanMove(call, terminal, write)) throw draftPresent(terminal);
  await write({
    text: loadingLine(shell, installedHooks(call.paths), makeFolder(terminal.folders.shell)),
    keys: ['Enter'],
  });
  const hasAnswered = () => {
    const found = foregroundShell(terminal);
    return found && (found.state ?? hookObstacle(terminal, found.pid));
  };
  if (!(await pollFor(hasAnswered, { timeoutMs: HOOK_TIMEOUT_MS, signal: call.signal })))
    throw terminalBusy(terminal);
  return awaitPrompt(call, terminal);
}

interface Draft {
  text: string;
  /** The draft continues earlier lines, or cannot be read in full. */
  isContinued: boolean;
  inViCommandMode: boolean;
}

/** For bash 3.2, which cannot report its line. Any text counts as a draft that cannot be read. */
async function detectDraft(
  call: Call,
  terminal: TerminalHandle,
  write: Write,
  state: ShellState,
): Promise<Draft> {
  // Text that was just sent may not have moved the cursor yet.
  const input = lastInputOf(terminal);
  let isContinued = state.draft === 'continued' || (input?.prompts === state.prompts && input.unfinished > 0);
  if (!isContinued) {
    await write({ keys: [DRAFT_KEY] });
    isContinued = await cursorCanMove(call, terminal, write);
  }
  return { text: '', isContinued, inViCommandMode: false };
}

async function queryDraft(call: Call, terminal: TerminalHandle, write: Write): Promise<Draft> {
  const state = foregroundShell(terminal)?.state;
  if (state?.draft) return detectDraft(call, terminal, write, state);
  const path = join(terminal.folders.shell, 'draft');
  rmSync(path, { force: true, recursive: true });
  await write({ keys: [DRAFT_KEY] });
  const read = () => {
    const text = readShellFile(path, MAX_DRAFT_BYTES)?.text ?? '';
    return (text.endsWith('\0') || text.length > MAX_DRAFT_BYTES / 4) && /^(\d+) (vi)?\n([^\0]*)/.exec(text);
  };
  const answer = await pollFor(read, { timeoutMs: HOOK_TIMEOUT_MS, maxPauseMs: 10, signal: call.signal });
  rmSync(path, { force: true, recursive: true });
  if (!answer) throw terminalBusy(terminal);
  const [, length, mode, text = ''] = answer;
  // The shell reports the length in characters or in bytes, depending on its locale.
  return {
    text,
    isContinued: ![Array.from(text).length, Buffer.byteLength(text)].includes(Number(length)),
    inViCommandMode: mode === 'vi',
  };
}

/** The text typed at the prompt. Null if the shell is not at a prompt, or has no hooks. */
export async function draftAtPrompt(
  call: Call,
  terminal: TerminalHandle,
  write: Write,
): Promise<Draft | null> {
  const canQuery = async () => {
    const shell = foregroundShell(terminal);
    if (!shell?.state || shell.state.phase === 'busy') return 'no';
    return (await lineEditingMode(terminal, shell)) && 'yes';
  };
  return (await pollFor(canQuery, { timeoutMs: 2 * BUSY_GRACE_MS, signal: call.signal })) === 'yes'
    ? queryDraft(call, terminal, write)
    : null;
}

export async function reachEmptyPrompt(
  call: Call,
  terminal: TerminalHandle,
  write: Write,
): Promise<{ shell: HookedShell; utf8: boolean; view: ScreenView } & Pick<TtyMode, 'size'>> {
  const found = await awaitPrompt(call, terminal);
  const shell = found.name as HookedShell;
  const { state } = found.state ? found : await loadHooks(call, terminal, shell, write);
  const [view, draft] = await Promise.all([terminal.view(CONTEXT_ROWS), queryDraft(call, terminal, write)]);
  if (draft.text !== '' || draft.isContinued) throw draftPresent(terminal);
  if (draft.inViCommandMode) await write({ keys: ['i'] });
  return { shell, utf8: state?.utf8 ?? false, size: found.size, view };
}

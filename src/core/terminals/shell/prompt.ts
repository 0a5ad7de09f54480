// Gets a shell to an empty prompt with our hooks loaded, or says why it cannot be.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import type { Write } from '../../leases/gate.js';
import { terminalExited } from '../../leases/refusals.js';
import { makeFolder } from '../../system/files.js';
import { ageOf, processes } from '../../system/processes.js';
import { ttyMode } from '../../system/tty.js';
import { pollFor } from '../../system/waiting.js';
import { shellWord } from '../../format/text.js';
import type { TerminalHandle } from '../handle.js';
import { lastInputOf } from '../input/mark.js';
import { STARTUP_TIMEOUT_MS } from '../input/readiness.js';
import { installedHooks, loadingLine } from './hooks.js';
import { interactiveShell } from './names.js';
import { asHookedShell, type HookedShell } from './quoting.js';
import { type ForegroundShell, foregroundShell, readShellFile } from './state.js';

/** A command that was sent just before may still be finishing. */
const BUSY_GRACE_MS = 600;
const ANSWER_MS = 5000;
const CURSOR_MOVE_MS = 150;
const DRAFT_KEY = 'C-M-S-F12';
const MAX_DRAFT_BYTES = 256 * 1024;

function busy({ address, command }: TerminalHandle): LeasemuxError {
  const target = shellWord(address);
  return new LeasemuxError(
    'terminal_busy',
    `${address} is running ${command}, and is not at a shell's prompt.`,
    `Wait with lmx wait ${target} --exit, answer it with lmx send, or stop it with lmx signal ${target} INT`,
  );
}

function draftPresent({ address }: TerminalHandle): LeasemuxError {
  return new LeasemuxError(
    'draft_present',
    `${address} has a half-typed line, which stays as it is.`,
    'Whoever typed it can submit it, or clear it with C-c.',
  );
}

async function isEditingALine(terminal: TerminalHandle, { name, state }: ForegroundShell): Promise<boolean> {
  const input = lastInputOf(terminal);
  const enterIsUnread =
    input?.submits && input.prompts === state?.prompts && Date.now() - input.time < BUSY_GRACE_MS;
  if (state && (state.phase !== 'prompt' || enterIsUnread)) return false;
  const mode = await ttyMode(terminal.tty);
  if (mode?.canonical !== false) return false;
  if (state) return true;
  // bash's `read -n` is raw too, but unlike readline it leaves Enter to the kernel. fish is raw before its config.
  return name === 'bash' ? !mode.translatesEnter : (await terminal.capture()).trim() !== '';
}

async function isOnItsWay(terminal: TerminalHandle, shell: ForegroundShell | null): Promise<boolean> {
  if (shell?.state) return shell.state.phase === 'ending';
  const isYoung = ageOf(shell?.pid ?? terminal.pid) < STARTUP_TIMEOUT_MS;
  if (shell) return isYoung && !lastInputOf(terminal);
  // zsh gives each command of its rc file the terminal.
  return (
    isYoung &&
    interactiveShell(processes.argv(terminal.pid)) !== null &&
    (await terminal.capture()).trim() === ''
  );
}

async function awaitPrompt(call: Call, terminal: TerminalHandle): Promise<ForegroundShell> {
  const graceEnds = Date.now() + BUSY_GRACE_MS;
  const look = async () => {
    const shell = foregroundShell(terminal);
    if (shell && !asHookedShell(shell.name)) {
      throw new LeasemuxError(
        'not_allowed',
        `${terminal.address} runs ${shell.name}, and run needs bash, zsh or fish.`,
        'Use lmx send, or start one of those there.',
      );
    }
    if (shell && (await isEditingALine(terminal, shell))) return shell;
    return Date.now() > graceEnds && !(await isOnItsWay(terminal, shell)) && 'busy';
  };
  const found = await pollFor(look, { timeoutMs: STARTUP_TIMEOUT_MS, signal: call.signal });
  if (typeof found === 'object') return found;
  await terminal.refresh();
  throw terminal.exited ? terminalExited(terminal) : busy(terminal);
}

/** Without hooks, only a cursor that can move shows a draft. The move is undone. */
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
  if (!(await pollFor(() => foregroundShell(terminal)?.state, { timeoutMs: ANSWER_MS, signal: call.signal })))
    throw busy(terminal);
  return awaitPrompt(call, terminal);
}

export interface Draft {
  text: string;
  /** Earlier lines belong to it, or it is too long to read. */
  isContinued: boolean;
  inViCommandMode: boolean;
}

async function askForDraft(call: Call, terminal: TerminalHandle, write: Write): Promise<Draft> {
  const path = join(terminal.folders.shell, 'draft');
  rmSync(path, { force: true, recursive: true });
  await write({ keys: [DRAFT_KEY] });
  const read = () => {
    const text = readShellFile(path, MAX_DRAFT_BYTES)?.text ?? '';
    return (text.endsWith('\0') || text.length > MAX_DRAFT_BYTES / 4) && /^(\d+) (vi)?\n([^\0]*)/.exec(text);
  };
  const answer = await pollFor(read, { timeoutMs: ANSWER_MS, maxPauseMs: 10, signal: call.signal });
  rmSync(path, { force: true, recursive: true });
  if (!answer) throw busy(terminal);
  const [, length, mode, text = ''] = answer;
  // A shell counts characters or bytes, as its locale says.
  return {
    text,
    isContinued: ![Array.from(text).length, Buffer.byteLength(text)].includes(Number(length)),
    inViCommandMode: mode === 'vi',
  };
}

/** What is typed at the prompt. Null if the shell is not at one, or has no hooks to ask. */
export async function draftAtPrompt(
  call: Call,
  terminal: TerminalHandle,
  write: Write,
): Promise<Draft | null> {
  const isAskable = async () => {
    const shell = foregroundShell(terminal);
    if (!shell?.state || shell.state.phase === 'busy') return 'no';
    return (await isEditingALine(terminal, shell)) && 'yes';
  };
  return (await pollFor(isAskable, { timeoutMs: 2 * BUSY_GRACE_MS, signal: call.signal })) === 'yes'
    ? askForDraft(call, terminal, write)
    : null;
}

export async function reachEmptyPrompt(
  call: Call,
  terminal: TerminalHandle,
  write: Write,
): Promise<{ shell: HookedShell; utf8: boolean }> {
  const found = await awaitPrompt(call, terminal);
  const shell = found.name as HookedShell;
  const { state } = found.state ? found : await loadHooks(call, terminal, shell, write);
  const draft = await askForDraft(call, terminal, write);
  if (draft.text !== '' || draft.isContinued) throw draftPresent(terminal);
  if (draft.inViCommandMode) await write({ keys: ['i'] });
  return { shell, utf8: state?.utf8 ?? false };
}

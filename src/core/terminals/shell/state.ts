import { closeSync, constants, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import {
  type Foreground,
  foregroundOf,
  pidInOwnNamespace,
  processes,
  UNKNOWN,
  variableOf,
} from '../../system/processes.js';
import type { TerminalHandle } from '../handle.js';
import { interactiveShell } from './names.js';

/** What a shell's hooks last wrote. */
export interface ShellState {
  /** `ending` means that a run has finished but the prompt has not appeared yet. */
  phase: 'prompt' | 'busy' | 'ending' | 'exited';
  status: number;
  /** How many prompts it has shown. */
  prompts: number;
  utf8: boolean;
  /** `off`, `failed` or `unsupported` if it did not save its variables and functions at this prompt. */
  saving?: string;
  /** Set by bash 3.2, which cannot report the text at its prompt. `continued` means an unfinished command. */
  draft?: string;
  changedAt: number;
}

export interface ForegroundShell {
  name: string;
  pid: number;
  argv: string[];
  /** Null without our hooks. */
  state: ShellState | null;
}

/** The parts of a terminal that are needed to find its shell. */
export type ShellTerminal = Pick<TerminalHandle, 'pid' | 'folders'> &
  Partial<Pick<TerminalHandle, 'record' | 'exited'>>;

/** Reads a short file safely: a sandboxed shell may have replaced it with a symlink or a FIFO. */
export function readShellFile(path: string, maxBytes = 128): { text: string; changedAt: number } | null {
  // Missing files are common, and an exception costs more than this check.
  if (!existsSync(path)) return null;
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const buffer = Buffer.alloc(maxBytes);
    return {
      text: buffer.toString('utf8', 0, readSync(descriptor, buffer)),
      changedAt: fstatSync(descriptor).mtimeMs,
    };
  } catch {
    return null;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Reads one of the files that a shell's hooks name after its pid. */
export function readHookFile({ folders, record }: ShellTerminal, name: 'state' | 'ended', pid: number) {
  return readShellFile(`${folders.shell}/${name}.${record?.profile ? pidInOwnNamespace(pid) : pid}`);
}

/** What prevents our hooks from working in this shell, if it has tried to load them. */
export function hookObstacle(terminal: ShellTerminal, pid: number): 'ble.sh' | 'read-only' | null {
  const [, hooksId, obstacle] =
    /^lost \d+ \d+ (\S+) \d\n(ble\.sh|read-only)\n/.exec(readHookFile(terminal, 'state', pid)?.text ?? '') ??
    [];
  return obstacle && variableOf(pid, '_LMX_HOOKS') !== hooksId ? (obstacle as 'ble.sh' | 'read-only') : null;
}

export function shellState(terminal: ShellTerminal, pid: number): ShellState | null {
  const file = readHookFile(terminal, 'state', pid);
  if (!file) return null;
  const { text, changedAt } = file;
  // The file was read between its truncation and its rewrite.
  if (text === '') return { phase: 'ending', status: 0, prompts: 0, utf8: false, changedAt };
  const [, phase, status, prompts, hooksId, accentLength] =
    /^(prompt|busy|ending|exited) (\d+) (\d+) (\S+) (\d)\n/.exec(text) ?? [];
  const wasReplacedByExec = variableOf(pid, '_LMX_HOOKS') === hooksId;
  if (!phase || wasReplacedByExec) return null;
  return {
    phase: phase as ShellState['phase'],
    status: Number(status),
    prompts: Number(prompts),
    utf8: accentLength === '1',
    saving: text.split('\n')[1],
    draft: text.split('\n')[2] || undefined,
    changedAt,
  };
}

/** The exit status that the terminal's own shell recorded, for use after its pane has closed. */
export function exitStatusOf(terminal: TerminalHandle): number | null {
  const state = shellState(terminal, terminal.pid);
  return state?.phase === 'exited' ? state.status : null;
}

/**
 * Whether it is a subshell, or a program that had not started yet. Both are forks, with their shell's argv and
 * first environment. A nested shell has started with the variable that the hooks export.
 */
function isPartOfCommand(terminal: ShellTerminal, { pid, argv }: Foreground): boolean {
  if (pid === terminal.pid) return false;
  const parent = processes.inspect(pid)?.parent;
  if (parent === undefined) return true;
  if (shellState(terminal, parent)?.phase !== 'busy') return false;
  const hasArgv = (other: number) => processes.argv(other).join('\0') === argv.join('\0');
  const hooksId = variableOf(pid, '_LMX_HOOKS');
  if (hasArgv(parent) && hooksId !== UNKNOWN && hooksId === variableOf(parent, '_LMX_HOOKS')) return true;
  // The program may have started since its argv was read.
  return !hasArgv(pid);
}

/** The terminal's foreground process, if it is an interactive shell. */
export function asShell(terminal: ShellTerminal, foreground: Foreground | null): ForegroundShell | null {
  const name = foreground && interactiveShell(foreground.argv);
  if (!foreground || !name) return null;
  const state = shellState(terminal, foreground.pid);
  return state || !isPartOfCommand(terminal, foreground) ? { ...foreground, name, state } : null;
}

/** The interactive shell in the terminal's foreground, if any. */
export function foregroundShell(terminal: ShellTerminal): ForegroundShell | null {
  return asShell(terminal, terminal.exited ? null : foregroundOf(terminal.pid));
}

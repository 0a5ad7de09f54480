import { writeFileSync } from 'node:fs';
import type { Folders } from '../folders.js';
import { readHookFile, readShellFile, type ShellTerminal } from './state.js';

/** The last command line that ran and ended. An empty line, or Ctrl-C at the prompt, is not one. */
export interface LastCommand {
  /** How many prompts the shell had shown when it was entered. */
  number: number;
  status: number;
  /** In whole seconds in bash 4.4. */
  durationMs: number;
  endedAt: number;
  /** Whether it was one of a layout's startup commands. */
  isDeclared: boolean;
}

const declaredFile = ({ root }: Folders) => `${root}/declared`;

/** Records that the first `count` command lines of the terminal's own shell come from a layout. */
export function noteDeclaredCommands(folders: Folders, count: number): void {
  writeFileSync(declaredFile(folders), String(count), { mode: 0o600 });
}

/** Undefined until a command has ended in the shell `pid`, and in bash before 4.4 or with a read-only PS0. */
export function lastCommandOf(terminal: ShellTerminal, pid: number): LastCommand | undefined {
  const file = readHookFile(terminal, 'ended', pid);
  // The shell does not truncate the file, so the end of a longer line may follow.
  const [, number, status, duration] = /^(\d+) (\d+) (-?\d+)\n/.exec(file?.text ?? '') ?? [];
  if (!file || number === undefined) return undefined;
  const declared = pid === terminal.pid ? readShellFile(declaredFile(terminal.folders))?.text : undefined;
  return {
    number: Number(number),
    status: Number(status),
    // The clock may have been set back.
    durationMs: Math.max(0, Number(duration)),
    endedAt: Math.floor(file.changedAt),
    isDeclared: Number(number) <= Number(declared ?? 0),
  };
}

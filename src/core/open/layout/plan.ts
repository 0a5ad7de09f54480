// What a session is to hold, as plain data.
import { type DeclaredCommand, MAX_PANES, type WindowPaths } from '../../config/layout/layout.js';
import { LeasemuxError } from '../../errors.js';
import type { TerminalRecord } from '../../store/terminal-records.js';
import { isEnterable } from '../../system/files.js';
import type { Folders } from '../../terminals/folders.js';
import type { Program } from '../../launch/program.js';

export interface PanePlan {
  /** Its place in a saved workspace, by which an interrupted restore finds it again. */
  position?: string;
  name?: string;
  cwd: string;
  focus: boolean;
  program: Program;
  /** In place of `program`, for one that must know the terminal's folders. */
  programIn?(folders: Folders): Program;
  record?: Partial<TerminalRecord>;
  /** Typed once the program listens. */
  commands: readonly DeclaredCommand[];
}

export interface WindowPlan {
  paths?: WindowPaths;
  name?: string;
  /** Without one, or if it is taken, the lowest that is free. */
  index?: number;
  /** The name of a tmux layout, or a layout string. */
  layout?: string;
  options: Readonly<Record<string, string>>;
  focus: boolean;
  /** At least one. */
  panes: readonly PanePlan[];
}

export interface Script {
  /** A line for the shell. */
  line: string;
  shell: string;
  cwd: string;
  env: Readonly<Record<string, string>>;
  /** If it fails, nothing is opened. Otherwise a failure is a warning. */
  required: boolean;
}

export interface SessionPlan {
  /** The file that declares it. A restore's plan has none. */
  file?: string;
  /** Wanted in place of the root's own name. */
  name?: string;
  windows: readonly WindowPlan[];
  options?: Readonly<Record<string, string>>;
  /** For panes that are added later. Those of the plan have theirs in `program`. */
  variables?: Readonly<Record<string, string>>;
  /** Run before anything is made. */
  script?: Script;
  /** A focus by tmux's own numbers, which depend on the user's base-index. */
  startAt?: { window?: number; pane?: number };
  warnings?: readonly string[];
  /** Called in the transaction that marks its panes as finished. */
  onBuilt?: () => void;
}

export const FIRST_TERMINAL = 'shell';

export function plainPlan(root: string): SessionPlan {
  const shell = { name: FIRST_TERMINAL, cwd: root, focus: true, program: { argv: [] }, commands: [] };
  return { windows: [{ options: {}, focus: true, panes: [shell] }] };
}

export function checkSize({ windows }: SessionPlan): void {
  const count = windows.flatMap(({ panes }) => panes).length;
  if (count <= MAX_PANES) return;
  throw new LeasemuxError('too_large', `${count} panes are over the limit of ${MAX_PANES}.`, 'Open fewer.');
}

export function checkDirectory(path: string): void {
  if (isEnterable(path)) return;
  throw new LeasemuxError(
    'workspace_unavailable',
    `The layout starts in ${path}, which is not a directory that can be entered.`,
    'Create it, correct the layout, or do without the layout: --plain',
  );
}

export function checkDirectories(windows: readonly Pick<WindowPlan, 'panes'>[]): void {
  for (const { cwd } of windows.flatMap(({ panes }) => panes)) checkDirectory(cwd);
}

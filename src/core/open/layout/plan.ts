// The plan of a session, as plain data.
import { type DeclaredCommand, MAX_PANES, type WindowPaths } from '../../config/layout/layout.js';
import { LeasemuxError } from '../../errors.js';
import type { TerminalPlan } from '../../launch/terminal-plan.js';
import type { SavedWorkspace } from '../../store/saved-workspaces.js';
import { isEnterable } from '../../system/files.js';

/** A terminal, with its role in a layout. A layout build applies no profile: see restore/placeholders.ts. */
export interface LayoutPane extends TerminalPlan {
  /** Its position in a saved workspace, which identifies it when an interrupted restore is resumed. */
  position?: string;
  focus: boolean;
  /** The project's `env:` and `ports:`. They are not part of `program`, so that its record has no stale copy. */
  inherited?: Readonly<Record<string, string>>;
  /** Startup commands, typed once the program is ready for input. */
  commands: readonly DeclaredCommand[];
}

export interface WindowPlan {
  paths?: WindowPaths;
  name?: string;
  /** If unset or taken, the lowest free index is used. */
  index?: number;
  /** The name of a tmux layout, or a layout string. */
  layout?: string;
  options: Readonly<Record<string, string>>;
  focus: boolean;
  /** At least one. */
  panes: readonly LayoutPane[];
}

export interface Script {
  /** A shell command line. */
  line: string;
  /** What messages show instead of the line. */
  label?: string;
  shell: string;
  cwd: string;
  env: Readonly<Record<string, string>>;
  /** If true, a failure aborts the open. Otherwise it is a warning. */
  required: boolean;
}

export interface SessionPlan {
  /** The file that declares it. A restore's plan has none. */
  file?: string;
  /** For a restore: the saved workspace, whose windows and panes are in the same order. */
  restores?: SavedWorkspace;
  /** The preferred session name. Defaults to the root's name. */
  name?: string;
  windows: readonly WindowPlan[];
  options?: Readonly<Record<string, string>>;
  /** Session variables, for panes that are added later. The plan's own panes get theirs from `program`. */
  variables?: Readonly<Record<string, string>>;
  /** Runs before the session is created. */
  script?: Script;
  /** The initial focus as tmux indexes, which depend on the user's base-index. */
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
  throw new LeasemuxError(
    'too_large',
    `${count} panes are over the limit of ${MAX_PANES}.`,
    'Remove some panes from the layout.',
  );
}

export function checkDirectory(path: string): void {
  if (isEnterable(path)) return;
  throw new LeasemuxError(
    'workspace_unavailable',
    `The layout starts in ${path}, which is not an accessible directory.`,
    'Create it or fix the layout. Use --plain to ignore the layout.',
  );
}

export function checkDirectories(windows: readonly Pick<WindowPlan, 'panes'>[]): void {
  for (const { cwd } of windows.flatMap(({ panes }) => panes)) checkDirectory(cwd);
}

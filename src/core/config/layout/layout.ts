// A layout as declared in its file, independent of the file format. Paths and variables are not yet expanded.
import { LeasemuxError } from '../../errors.js';
import { shellWord } from '../../format/text.js';
import { formatBytes, limits } from '../../limits.js';
import type { Path } from '../yaml-reader.js';

export const MAX_PANES = limits.layoutPanes;
export const paneName = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.@+-]{0,63}$/u;

type Values = ReadonlyMap<string, string>;

export interface DeclaredCommand {
  text: string;
  enter: boolean;
  sleepBeforeMs: number;
  sleepAfterMs: number;
}

export interface DeclaredPane {
  name?: string;
  directory?: string;
  shell?: string;
  env: Values;
  focus: boolean;
  commands: DeclaredCommand[];
}

/** Where a window's values are in its file, for errors that are found after it has been read. */
export interface WindowPaths {
  name: Path;
  layout: Path;
  index?: Path;
  options?: ReadonlyMap<string, Path>;
}

export interface DeclaredWindow {
  paths: WindowPaths;
  name?: string;
  index?: number;
  layout?: string;
  directory?: string;
  options: Values;
  focus: boolean;
  panes: DeclaredPane[];
}

export interface Layout {
  format: 'leasemux' | 'tmuxp' | 'tmuxinator';
  name?: string;
  directory?: string;
  env: Values;
  options: Values;
  /** Runs before the session is created. */
  script?: string;
  startAt?: { window?: number; pane?: number };
  windows: DeclaredWindow[];
  warnings: string[];
  /** The layout with its ERB tags in place of their values, which may be secrets. Messages quote this one. */
  asWritten?: Layout;
}

export function checkPaneCount(count: number): void {
  if (count <= MAX_PANES) return;
  throw new LeasemuxError(
    'too_large',
    `The layout has ${count} panes, which is over the limit of ${MAX_PANES}.`,
    'Declare fewer panes.',
  );
}

const ITEM_BYTES = 32;

/**
 * Returns a function that passes panes through, and throws once their total size is over the limit.
 * Inherited commands and variables count once per pane.
 */
export function paneBudget(): (pane: DeclaredPane) => DeclaredPane {
  let bytes = 0;
  return (pane) => {
    const texts = [pane.shell ?? '', ...[...pane.env].flat(), ...pane.commands.map(({ text }) => text)];
    bytes += texts.reduce((sum, text) => sum + ITEM_BYTES + text.length, 0);
    if (bytes <= limits.layoutBytes) return pane;
    throw new LeasemuxError(
      'too_large',
      `The commands and variables of the layout's panes are over the limit of ${formatBytes(limits.layoutBytes)} together.`,
      'Put them in a script.',
    );
  };
}

/** What the user reviews before trusting. Variables and options are included because they can run commands too. */
export function commandsToTrust(layout: Layout): string[] {
  const { script, env, options, windows } = layout.asWritten ?? layout;
  const assignments = (values: Values) => [...values].map(([name, value]) => `${name}=${shellWord(value)}`);
  const settings = (values: Values) =>
    [...values].map(([name, value]) => `option ${name} ${shellWord(value)}`);
  const ofPane = ({ env, shell, commands }: DeclaredPane) => [
    ...assignments(env),
    ...(shell === undefined ? [] : [shell]),
    ...commands.map(({ text }) => text.trim()).filter(Boolean),
  ];
  return [
    ...(script === undefined ? [] : [`before opening: ${script}`]),
    ...[...assignments(env), ...settings(options)].map((line) => `session: ${line}`),
    ...windows.flatMap((window, position) =>
      [...settings(window.options), ...window.panes.flatMap(ofPane)].map(
        (line) => `window ${window.name?.slice(0, 64) ?? position + 1}: ${line}`,
      ),
    ),
  ];
}

// Decides whether a session is the restored copy of a saved workspace, and which pane is which. The plugin restores
// none of our options, so the evidence is the session's name, windows and directories.
import type { SavedWindow } from '../../store/saved-workspaces.js';
import type { Pane } from '../../tmux/snapshot.js';
import type { ListedPane } from './save-file.js';

type Place = Pick<Pane, 'windowIndex' | 'cwd'>;
type LivePane = Place & Pick<Pane, 'windowName'>;

/** An unmanaged session that has the workspace's name. */
export interface Candidate {
  /** The directory in which it was created. */
  path: string;
  panes: readonly Place[];
  /** What tmux-resurrect had saved under that name. */
  listed: readonly ListedPane[];
}

const inWindow = <Item extends Place>(panes: readonly Item[], index: number) =>
  panes.filter(({ windowIndex }) => windowIndex === index);

const haveSameDirectories = (left: readonly { cwd: string }[], right: readonly { cwd: string }[]) =>
  left.length === right.length && left.every(({ cwd }, position) => cwd === right[position]?.cwd);

export function isCopyOf(
  windows: readonly SavedWindow[],
  root: string,
  { path, panes, listed }: Candidate,
): boolean {
  const saved = windows.flatMap((window) => window.panes);
  const isIdentical =
    panes.length === saved.length &&
    windows.every((window) => haveSameDirectories(window.panes, inWindow(panes, window.index)));
  if (isIdentical) return true;

  // The plugin's save may be older than ours, and the user may have worked in the copy since.
  const savedOurs = listed.some(({ cwd }) => cwd === root || saved.some((pane) => pane.cwd === cwd));
  const startsAsListed = [path, panes[0]?.cwd].includes(listed[0]?.cwd);
  const hasListedPanes = listed.every(
    ({ windowIndex }) => inWindow(panes, windowIndex).length >= inWindow(listed, windowIndex).length,
  );
  return savedOurs && startsAsListed && hasListedPanes;
}

/** Finds each saved window's panes in the copy. A name is better evidence than an index, which tmux reuses. */
function matchWindows<Live extends LivePane>(
  windows: readonly SavedWindow[],
  panes: readonly Live[],
): Live[][] {
  const unmatched = new Set(panes.map(({ windowIndex }) => windowIndex));
  const matches = windows.map((): Live[] => []);
  const rules: ((window: SavedWindow, copy: Live[]) => boolean)[] = [
    ({ name, index }, [first]) =>
      first?.windowIndex === index && (name === null || first.windowName === name),
    ({ name }, [first]) => first?.windowName === name,
    ({ index, panes: saved }, copy) => copy[0]?.windowIndex === index && haveSameDirectories(saved, copy),
  ];
  for (const rule of rules) {
    for (const [position, window] of windows.entries()) {
      if (matches[position]?.length) continue;
      const index = [...unmatched].find((one) => rule(window, inWindow(panes, one)));
      if (index === undefined) continue;
      unmatched.delete(index);
      matches[position] = inWindow(panes, index);
    }
  }
  return matches;
}

/** The copy of each saved pane, by window. Undefined for a pane that did not come back. */
export function matchPanes<Live extends LivePane>(
  windows: readonly SavedWindow[],
  panes: readonly Live[],
): (Live | undefined)[][] {
  return matchWindows(windows, panes).map((copies, position) => {
    const saved = windows[position]?.panes ?? [];
    if (copies.length === saved.length) return copies;
    // A pane was added or closed between the two saves, so positions have shifted.
    const remaining = [...copies];
    return saved.map(({ cwd }) => {
      const at = remaining.findIndex((copy) => copy.cwd === cwd);
      return at === -1 ? undefined : remaining.splice(0, at + 1).at(-1);
    });
  });
}

/** What tmux-resurrect had saved for one of the copy's panes. */
export function listedAs(pane: Place, { panes, listed }: Candidate): ListedPane | undefined {
  return inWindow(listed, pane.windowIndex)[inWindow(panes, pane.windowIndex).indexOf(pane)];
}

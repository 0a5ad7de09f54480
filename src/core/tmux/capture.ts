import type { Tmux } from './gateway.js';
import type { PaneRef } from './guarded-commands.js';
import { option } from './options.js';
import { field, rowKind } from './rows.js';
import type { Command } from './syntax.js';

export interface CaptureOptions {
  /** How many lines of history to include. */
  scrollback?: number;
  ansi?: boolean;
  /** Keep lines wrapped as on screen, instead of joining them. */
  wrapped?: boolean;
}

/** An atomic capture of a screen and some history. Rows are numbered from the top of the history. */
export interface ScreenView {
  rows: string[];
  /** The same text, with wrapped lines joined. */
  joined: string;
  firstRow: number;
  screenTop: number;
  historyIsFull: boolean;
  cursor: { row: number; column: number };
}

const headerRows = rowKind('screen', {
  instance: field.word(option.instance),
  paneId: field.word('pane_id'),
  history: field.number('history_size'),
  historyLimit: field.number('history_limit'),
  height: field.number('pane_height'),
  x: field.number('cursor_x'),
  y: field.number('cursor_y'),
  cursorVisible: field.flag('cursor_flag'),
});

export type ScreenHeader = ReturnType<typeof headerRows.parse>[number];

const header = (paneId: string): Command => ['display', '-p', '-t', paneId, headerRows.format];

function capture(paneId: string, { scrollback = 0, ansi, wrapped }: CaptureOptions): Command {
  const start = scrollback < 2 ** 31 ? String(-scrollback) : '-';
  return ['capture-pane', `-p${ansi ? 'e' : ''}${wrapped ? '' : 'J'}`, '-t', paneId, '-S', start];
}

async function captureOne(tmux: Tmux, { instance, pane }: PaneRef, variants: CaptureOptions[]) {
  const reply = await tmux.request(
    [header(pane.id), ...variants.map((variant) => capture(pane.id, variant))],
    {
      repeatable: true,
    },
  );
  const headerEnd = reply.stdout.indexOf('\n');
  const [info] = headerRows.parse(reply.stdout.slice(0, headerEnd));
  return reply.outcome === 'done' && info?.instance === instance
    ? { info, text: reply.stdout.slice(headerEnd + 1) }
    : null;
}

/** The pane's text, or null if the pane no longer exists. Capturing does not resize it. */
export async function capturePane(
  tmux: Tmux,
  pane: PaneRef,
  options: CaptureOptions,
): Promise<string | null> {
  return (await captureOne(tmux, pane, [options]))?.text ?? null;
}

export async function viewPane(tmux: Tmux, pane: PaneRef, scrollback: number): Promise<ScreenView | null> {
  const captured = await captureOne(tmux, pane, [{ scrollback, wrapped: true }, { scrollback }]);
  if (!captured) return null;
  const { history, historyLimit, height, x, y } = captured.info;
  const lines = captured.text.split('\n');
  const rowCount = Math.min(history, scrollback) + height;
  return {
    rows: lines.slice(0, rowCount),
    joined: lines.slice(rowCount).join('\n'),
    firstRow: history + height - rowCount,
    screenTop: history,
    // tmux drops a tenth of a full history at a time.
    historyIsFull: history >= 0.89 * historyLimit,
    cursor: { row: history + y, column: x },
  };
}

/** A command list is limited to about 16 KB. */
const PANES_PER_LIST = 60;

/** Captures the visible screens of many panes, with colours. Panes that no longer exist are omitted. */
export async function captureScreens(
  tmux: Tmux,
  paneIds: readonly string[],
): Promise<Map<string, ScreenHeader & { screen: string }>> {
  const screens = new Map<string, ScreenHeader & { screen: string }>();
  for (let rest = [...paneIds]; rest.length > 0;) {
    const batch = rest.slice(0, PANES_PER_LIST);
    const { stdout } = await tmux.request(
      batch.flatMap((id) => [header(id), capture(id, { ansi: true, wrapped: true })]),
      { repeatable: true },
    );
    // Split by row count, because a screen can contain text that looks like a header.
    const lines = stdout.split('\n');
    const done = batch.findIndex((id) => {
      const [info] = headerRows.parse(lines.shift() ?? '');
      if (info?.paneId !== id) return true;
      screens.set(id, { ...info, screen: lines.splice(0, info.height).join('\n') });
      return false;
    });
    // tmux aborts the list at a missing pane, so continue after it.
    rest = rest.slice(done === -1 ? batch.length : done + 1);
  }
  return screens;
}

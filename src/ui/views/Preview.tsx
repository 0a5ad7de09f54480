import { useMemo } from 'react';
import { abbreviateHome } from '../../core/system/environment.js';
import { parseAnsi } from '../components/ansi.js';
import { type Area, inside, Panel } from '../components/Panel.js';
import { bold, dim, endOf, widthOf, wrap } from '../components/spans.js';
import { troubleOf } from '../state/hosts.js';
import type { State } from '../state/model.js';
import { keyOf, selected, selectedHost, shownTerminal } from '../state/rows.js';

export function Preview({ state, ...area }: { state: State } & Area) {
  const subject = shownTerminal(state);
  // Never another terminal's screen, not even for a frame.
  const text = subject && state.preview?.key === keyOf(subject) ? state.preview.text : '';
  const screen = useMemo(() => parseAnsi(text), [text]);
  const workspace = selected(state)?.workspace;
  const room = inside(area);

  const name = bold(` ${subject?.terminal.address ?? workspace?.name ?? 'Preview'} `);
  const directory = abbreviateHome(subject?.terminal.cwd || (workspace?.root ?? ''), state.home);
  const title = directory ? [name, dim(`─ ${endOf(directory, room.width - widthOf([name]) - 3)} `)] : [name];
  const trouble = troubleOf(state, selectedHost(state));
  const stopped = workspace?.running === false ? [[dim('Stopped. Press enter to open it.')]] : undefined;
  const lines = trouble
    ? wrap(trouble.text, room.width, room.height)
    : (stopped ?? screen.slice(-room.height));
  return <Panel {...area} title={title} lines={lines} ellipsis="" />;
}

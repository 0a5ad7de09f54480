import { useMemo } from 'react';
import { plural } from '../../core/format/text.js';
import { abbreviateHome } from '../../core/system/environment.js';
import { parseAnsi } from '../components/ansi.js';
import { type Area, inside } from '../components/area.js';
import { WARNING } from '../components/palette.js';
import { Panel } from '../components/Panel.js';
import { bold, dim, endOf, span, widthOf, wrap } from '../components/spans.js';
import { errorOfHost } from '../state/hosts.js';
import { keyFor } from '../state/keys.js';
import type { State } from '../state/model.js';
import { previewText, windowOf } from '../state/preview.js';
import { selected, selectedHost, shownTerminal } from '../state/rows.js';

export function Preview({ state, ...area }: { state: State } & Area) {
  const subject = shownTerminal(state);
  const text = previewText(state);
  const screen = useMemo(() => parseAnsi(text), [text]);
  const workspace = selected(state)?.workspace;
  const room = inside(area);
  const { shown, back } = windowOf(screen, room.height, state.history?.back);

  const name = [
    bold(` ${subject?.terminal.address ?? workspace?.name ?? 'Preview'} `),
    span(back > 0 ? `↑ ${plural(back, 'line')} back, paused ` : '', { color: WARNING, bold: true }),
  ];
  const directory = abbreviateHome(subject?.terminal.cwd || (workspace?.root ?? ''), state.home);
  const title = directory ? [...name, dim(`─ ${endOf(directory, room.width - widthOf(name) - 3)} `)] : name;
  const hostError = errorOfHost(state, selectedHost(state));
  const stopped =
    workspace?.running === false
      ? [[dim(`Stopped. Press ${state.popup ? 'enter' : keyFor(state, 'attach')} to open it.`)]]
      : undefined;
  const lines = hostError ? wrap(hostError.text, room.width, room.height) : (stopped ?? shown);
  return <Panel {...area} title={title} lines={lines} />;
}

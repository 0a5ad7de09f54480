import { plural } from '../../core/format/text.js';
import { type Area, inside } from '../components/area.js';
import { WARNING } from '../components/palette.js';
import { Panel } from '../components/Panel.js';
import { bold, span } from '../components/spans.js';
import type { ModeOf } from '../state/model.js';
import { dialogWindow } from '../state/preview.js';

/** The dialog being answered. It is wrapped, never truncated, because the end of a command may matter. */
export function Dialog({ mode, ...area }: { mode: ModeOf<'answer'> } & Area) {
  const { shown, above, back } = dialogWindow(mode, inside(area));
  const hidden = [
    above > 0 ? `↑ ${plural(above, 'more line')} (pageup) ` : '',
    back > 0 ? `↓ ${plural(back, 'more line')} (pagedown) ` : '',
  ];
  const title = [
    bold(` ${mode.subject.terminal.address} `),
    span(hidden.join(''), { color: WARNING, bold: true }),
  ];
  return <Panel {...area} title={title} lines={shown} />;
}

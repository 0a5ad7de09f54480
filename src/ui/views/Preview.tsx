import { abbreviateHome } from '../../core/system/environment.js';
import type { Area } from '../components/area.js';
import { WARNING } from '../components/palette.js';
import { Panel } from '../components/Panel.js';
import { endOf, span, type Style, widthOf } from '../components/spans.js';
import { nameOf, summaryOf, titleSegments } from '../preview/border.js';
import type { State } from '../state/model.js';
import { isTyping, previewOf } from '../state/preview.js';

const MIN_DIRECTORY_WIDTH = 8;
const typingBorder: Style = { color: WARNING, bold: true };

export function Preview({ state, ...area }: { state: State } & Area) {
  const preview = previewOf(state, area);
  if (!preview) return <Panel {...area} title={[]} lines={[]} />;
  const { tab, context } = preview;
  const page = tab.draw(context);
  const summary = summaryOf(context, page);
  const room = context.width - widthOf(summary) - 4;
  const directory = abbreviateHome(context.terminal?.cwd || (context.workspace?.root ?? ''), state.home);
  const note = page.position ?? (room >= MIN_DIRECTORY_WIDTH ? endOf(directory, room) : '');
  const title = isTyping(state)
    ? [span(` TYPING into ${nameOf(context)} `, { ...typingBorder, inverse: true })]
    : titleSegments(preview, page.alert).map((segment) => segment.span);
  return (
    <Panel
      {...area}
      title={title}
      lines={page.lines}
      summary={summary}
      note={note && ` ${note} `}
      border={isTyping(state) ? typingBorder : undefined}
    />
  );
}

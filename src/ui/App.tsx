import { Box } from 'ink';
import { type ComponentType, memo, useSyncExternalStore } from 'react';
import { Colours, Lines } from './components/Lines.js';
import type { Area } from './components/Panel.js';
import { textOf } from './state/editor.js';
import type { State } from './state/model.js';
import type { Store } from './state/store.js';
import { Question } from './views/Question.js';
import { footerLines } from './views/footer.js';
import { headerLine } from './views/header.js';
import { Help } from './views/Help.js';
import { LeasePanel } from './views/LeasePanel.js';
import { List } from './views/List.js';
import { Picker } from './views/Picker.js';
import { Preview } from './views/Preview.js';

const SIDE_BY_SIDE_COLUMNS = 100;
const PREVIEW_ROWS = 16;
const LEASE_PANEL_HEIGHT = 5;

type Placed = { store: Store } & Area;
type PartProps = { state: State } & Placed;

// Ink lays out and draws the whole frame again whenever a Box renders. So the state goes past the
// boxes in a store, and a state that looks like the last one ends at the memoised panels.
function WithState({ part: Part, ...placed }: { part: ComponentType<PartProps> } & Placed) {
  return <Part state={useSyncExternalStore(placed.store.subscribe, placed.store.current)} {...placed} />;
}

const SideBySide = memo(function SideBySide({ store, width, height }: Placed) {
  const listWidth = Math.min(64, Math.max(50, Math.floor(width * 0.4)));
  return (
    <Box>
      <WithState part={List} store={store} width={listWidth} height={height} />
      <Box flexDirection="column">
        <WithState
          part={Preview}
          store={store}
          width={width - listWidth}
          height={height - LEASE_PANEL_HEIGHT}
        />
        <WithState part={LeasePanel} store={store} width={width - listWidth} height={LEASE_PANEL_HEIGHT} />
      </Box>
    </Box>
  );
});

function Body({ state, store, width, height }: PartProps) {
  const { mode, view, size } = state;
  const area = { width, height };
  if (mode.kind === 'help') return <Help scroll={mode.scroll} {...area} />;
  if (mode.kind === 'open')
    return <Picker state={state} query={textOf(mode.editor)} choice={mode.choice} {...area} />;
  if (mode.kind === 'trust') {
    const { file, commands } = mode.question;
    return (
      <Question
        title="Project file"
        paragraphs={[`${file} can run commands:`, ...commands]}
        scroll={mode.scroll}
        {...area}
      />
    );
  }
  if (mode.kind === 'approve') {
    const { actor, terminal, cwd, rule, command } = mode.approval;
    const paragraphs = [`${actor} asks to run this in ${terminal}, in ${cwd}.`, `Rule: ${rule}`, '', command];
    return <Question title="Approval" paragraphs={paragraphs} scroll={mode.scroll} {...area} />;
  }
  if (
    state.watching ||
    (mode.kind === 'answer' &&
      (width < SIDE_BY_SIDE_COLUMNS || size.rows < PREVIEW_ROWS || view === 'leases'))
  )
    return <Preview state={state} {...area} />;
  if (view === 'log' || size.rows < PREVIEW_ROWS) return <List state={state} {...area} />;

  if (view === 'terminals' && width >= SIDE_BY_SIDE_COLUMNS) return <SideBySide store={store} {...area} />;
  // From the screen's size, so that a notice below does not move the rows.
  const listHeight = Math.floor(size.rows / 2) - 1;
  const Detail = view === 'leases' ? LeasePanel : Preview;
  return (
    <>
      <List state={state} width={width} height={listHeight} />
      <Detail state={state} width={width} height={height - listHeight} />
    </>
  );
}

function Page({ state, store, width, height }: PartProps) {
  const footer = footerLines(state).slice(-height);
  const header = height - footer.length >= 2 ? [headerLine(state)] : [];
  const bodyHeight = height - header.length - footer.length;
  return (
    <>
      <Lines lines={header} />
      {bodyHeight > 0 && <Body state={state} store={store} width={width} height={bodyHeight} />}
      <Lines lines={footer} />
    </>
  );
}

export function App({ store, colours = true }: { store: Store; colours?: boolean }) {
  const { columns, rows } = useSyncExternalStore(store.subscribe, () => store.current().size);
  return (
    <Colours value={colours}>
      <Box flexDirection="column" width={columns}>
        <WithState part={Page} store={store} width={columns} height={rows} />
      </Box>
    </Colours>
  );
}

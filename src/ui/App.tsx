import { Box } from 'ink';
import { type ComponentType, memo, useSyncExternalStore } from 'react';
import { abbreviateHome } from '../core/system/environment.js';
import type { Area } from './components/area.js';
import { Colours, Lines } from './components/Lines.js';
import { textOf } from './state/editor.js';
import { bodyOf, layoutOf } from './state/layout.js';
import type { State } from './state/model.js';
import type { Store } from './state/store.js';
import { Dialog } from './views/Dialog.js';
import { footerLines } from './views/footer.js';
import { headerLine } from './views/header.js';
import { Help } from './views/Help.js';
import { LeasePanel } from './views/LeasePanel.js';
import { List } from './views/List.js';
import { Picker } from './views/Picker.js';
import { Preview } from './views/Preview.js';
import { Question } from './views/Question.js';

type StoreAndArea = { store: Store } & Area;
type PartProps = { state: State } & StoreAndArea;

// Ink lays out and redraws the whole frame whenever a Box renders. The state therefore bypasses the
// boxes through a store, and an update that changes nothing visible stops at the memoised panels.
function WithState({ part: Part, ...props }: { part: ComponentType<PartProps> } & StoreAndArea) {
  return <Part state={useSyncExternalStore(props.store.subscribe, props.store.current)} {...props} />;
}

interface SideBySideProps extends StoreAndArea {
  listWidth: number;
  leaseHeight: number;
}

const SideBySide = memo(function SideBySide({
  store,
  width,
  height,
  listWidth,
  leaseHeight,
}: SideBySideProps) {
  const right = { store, width: width - listWidth };
  return (
    <Box>
      <WithState part={List} store={store} width={listWidth} height={height} />
      <Box flexDirection="column">
        <WithState part={Preview} {...right} height={height - leaseHeight} />
        {leaseHeight > 0 && <WithState part={LeasePanel} {...right} height={leaseHeight} />}
      </Box>
    </Box>
  );
});

function Body({ state, store, width, height }: PartProps) {
  const { mode } = state;
  const area = { width, height };
  if (mode.kind === 'help') return <Help keymap={state.keymap} scroll={mode.scroll} {...area} />;
  if (mode.kind === 'open')
    return <Picker state={state} query={textOf(mode.editor)} choice={mode.choice} {...area} />;
  if (mode.kind === 'answer') return <Dialog mode={mode} {...area} />;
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
    const paragraphs = [
      `${actor} asks to run this in ${terminal}, in ${abbreviateHome(cwd, state.home)}.`,
      `Rule: ${rule}`,
      '',
      command,
    ];
    return <Question title="Approval" paragraphs={paragraphs} scroll={mode.scroll} {...area} />;
  }
  if (mode.kind === 'undelivered') {
    const { actor, terminal, reason, text } = mode.prompt;
    const paragraphs = [`Queued by ${actor} for ${terminal}. ${reason ?? ''}`, '', text];
    return <Question title="Undelivered prompt" paragraphs={paragraphs} scroll={mode.scroll} {...area} />;
  }
  const { list, preview, lease } = layoutOf(state, { left: 0, top: 0, ...area });
  if (list && preview && preview.left > 0)
    return <SideBySide store={store} {...area} listWidth={list.width} leaseHeight={lease?.height ?? 0} />;
  return (
    <>
      {list && <List state={state} width={width} height={list.height} />}
      {preview && <Preview state={state} width={width} height={preview.height} />}
      {lease && <LeasePanel state={state} width={width} height={lease.height} />}
    </>
  );
}

function Page({ state, store, width, height }: PartProps) {
  const footer = footerLines(state).slice(-height);
  const body = bodyOf(state, footer.length);
  return (
    <>
      <Lines lines={body.top > 0 ? [headerLine(state)] : []} />
      {body.height > 0 && <Body state={state} store={store} width={width} height={body.height} />}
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

import { Box } from 'ink';
import { useSyncExternalStore } from 'react';
import { abbreviateHome } from '../core/system/environment.js';
import { Colours, Lines } from './components/Lines.js';
import { textOf } from './state/editor.js';
import { bodyOf } from './state/layout.js';
import type { Store } from './state/store.js';
import { Browse } from './views/Browse.js';
import { Dialog } from './views/Dialog.js';
import { footerLines } from './views/footer.js';
import { headerLine } from './views/header.js';
import { Help } from './views/Help.js';
import { Picker } from './views/Picker.js';
import { Question } from './views/Question.js';
import { type PartProps, WithState } from './views/WithState.js';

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
  return <Browse state={state} store={store} {...area} />;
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

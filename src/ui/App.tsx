import { Box } from 'ink';
import { useSyncExternalStore } from 'react';
import { Colours, Lines } from './components/Lines.js';
import { modeBody } from './modes/table.js';
import { bodyOf } from './state/layout.js';
import type { Store } from './state/store.js';
import { Browse } from './views/Browse.js';
import { footerLines } from './views/footer.js';
import { headerLine } from './views/header.js';
import { Panels } from './views/Panels.js';
import { type PartProps, WithState } from './views/WithState.js';

function Body({ state, store, width, height }: PartProps) {
  const area = { width, height };
  const panels = modeBody(state, area);
  if (panels) return <Panels panels={panels} {...area} />;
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
    <Colours value={colours ? store.current().display.palette : null}>
      <Box flexDirection="column" width={columns}>
        <WithState part={Page} store={store} width={columns} height={rows} />
      </Box>
    </Colours>
  );
}

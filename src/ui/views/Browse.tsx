import { Box } from 'ink';
import { memo } from 'react';
import { layoutOf } from '../state/layout.js';
import { List } from './List.js';
import { Preview } from './Preview.js';
import { type PartProps, type StoreAndArea, WithState } from './WithState.js';

const SideBySide = memo(function SideBySide({
  store,
  width,
  height,
  listWidth,
}: StoreAndArea & { listWidth: number }) {
  return (
    <Box>
      <WithState part={List} store={store} width={listWidth} height={height} />
      <WithState part={Preview} store={store} width={width - listWidth} height={height} />
    </Box>
  );
});

/** The current view's list, and the preview of its selected row. */
export function Browse({ state, store, width, height }: PartProps) {
  const { list, preview } = layoutOf(state, { left: 0, top: 0, width, height });
  if (list && preview && preview.left > 0)
    return <SideBySide store={store} width={width} height={height} listWidth={list.width} />;
  return (
    <>
      {list && <List state={state} width={width} height={list.height} />}
      {preview && <Preview state={state} width={width} height={preview.height} />}
    </>
  );
}

import { Box } from 'ink';
import type { Area } from '../components/area.js';
import { Panel } from '../components/Panel.js';
import type { PanelContent } from '../modes/definition.js';

/** A mode's panels, side by side. */
export function Panels({ panels, width, height }: { panels: PanelContent[] } & Area) {
  const rest = panels.reduce((room, panel) => room - (panel.width ?? 0), width);
  return (
    <Box>
      {panels.map((panel, index) => (
        <Panel key={index} {...panel} width={panel.width ?? rest} height={height} />
      ))}
    </Box>
  );
}

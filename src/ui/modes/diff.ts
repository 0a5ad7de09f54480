// The diff viewer. Its parts are in ../diff.
import { dim } from '../components/spans.js';
import { commands, movements } from '../diff/commands.js';
import { helpPanel, viewerHints } from '../diff/hints.js';
import { handleViewerMouse } from '../diff/mouse.js';
import { viewerPanels } from '../diff/panels.js';
import { viewing } from '../diff/viewer.js';
import { actionOf } from '../state/keys.js';
import { browsing, step, withNotice } from '../state/model.js';
import { ignoreKey } from '../state/strays.js';
import type { ModeDefinition } from './definition.js';

export const diff: ModeDefinition<'diff'> = {
  guard: 'commands',
  captures: ['esc'],
  press(state, mode, key) {
    const { viewer, showsHelp } = mode;
    if (showsHelp) return step(viewing(state, viewer));
    const action = actionOf(state, key.name);
    const movement = action && movements[action];
    const command = movement ? undefined : commands.find(({ keys }) => keys.includes(key.name));
    const run = movement ?? command?.run;
    if (run) {
      if (viewer.diff && !(command?.calls && viewer.busy)) return run(state, viewer, viewer.diff);
      return step(withNotice(state, `${key.name} was ignored, because the viewer was busy. Press it again.`));
    }
    if (key.name === 'esc' || action === 'back' || action === 'quit') return step(browsing(state));
    return action === 'help' ? step({ ...state, mode: { ...mode, showsHelp: true } }) : ignoreKey(state, key);
  },
  mouse: (state, { viewer, showsHelp }, mouse) =>
    showsHelp ? step(state) : handleViewerMouse(state, viewer, mouse),
  body: (state, { viewer, showsHelp }, area) =>
    showsHelp ? [helpPanel(state, area)] : viewerPanels(viewer, area),
  footer: (state, { viewer, showsHelp }) => [
    showsHelp ? [dim(' any key goes back')] : viewerHints(state, viewer),
  ],
};

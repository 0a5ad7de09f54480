import { stateLabel } from '../../core/format/labels.js';
import { allTerminals } from './rows.js';
import type { State } from './model.js';

/** Whether an age on screen, such as `done 2m`, reads differently at `now`. */
export const hasAged = (state: State, now: number) =>
  allTerminals(state).some(
    ({ terminal }) => terminal.agent && stateLabel(terminal, now) !== stateLabel(terminal, state.now),
  );

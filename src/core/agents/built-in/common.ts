import type { Matcher, StatusRule } from '../rules.js';

export const blankScreen: StatusRule = {
  name: 'blank-screen',
  status: 'starting',
  region: 'screen',
  match: '^$',
};

/** The box stays on screen during work, so this must come after every rule for `working`. */
export const inputBoxShows: StatusRule = { name: 'input-box', status: 'idle', region: 'box', match: '^' };

/** An error no longer counts once someone has started typing the next prompt. */
export const draftShows: Matcher = { region: 'draft', match: '.' };

import type { Area } from '../components/area.js';
import type { Modes, ModeOf, State } from '../state/model.js';
import { answer } from './answer.js';
import { approve } from './approve.js';
import { busy } from './busy.js';
import { comment } from './comment.js';
import { confirm } from './confirm.js';
import type { ModeDefinition, PanelContent } from './definition.js';
import { diff } from './diff.js';
import { filter } from './filter.js';
import { handoff } from './handoff.js';
import { help } from './help.js';
import { kill } from './kill.js';
import { land } from './land.js';
import { launch } from './launch.js';
import { open } from './open.js';
import { palette } from './palette.js';
import { rename } from './rename.js';
import { search } from './search.js';
import { send } from './send.js';
import { transcript } from './transcript.js';
import { trust } from './trust.js';
import { typeStart } from './type-start.js';
import { type } from './type.js';
import { undelivered } from './undelivered.js';
import { worktree } from './worktree.js';

const modes: { [Kind in keyof Modes]: ModeDefinition<Kind> } = {
  answer,
  approve,
  busy,
  comment,
  confirm,
  diff,
  filter,
  handoff,
  help,
  kill,
  land,
  launch,
  open,
  palette,
  rename,
  search,
  send,
  transcript,
  trust,
  type,
  'type-start': typeStart,
  undelivered,
  worktree,
};

export const definitionOf = (mode: ModeOf<keyof Modes>) => modes[mode.kind] as ModeDefinition<keyof Modes>;

/** The panels that the current mode shows in place of the list and the preview, if any. */
export function modeBody(state: State, area: Area): PanelContent[] | undefined {
  const { mode } = state;
  return mode.kind === 'browse' ? undefined : definitionOf(mode).body?.(state, mode, area);
}

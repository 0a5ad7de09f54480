import { inside } from '../components/area.js';
import { centred } from '../components/centred.js';
import { bold, dim } from '../components/spans.js';
import { actionOf, keyFor } from '../state/keys.js';
import { bodyOf } from '../state/layout.js';
import { browsing, step } from '../state/model.js';
import { isCharacter, withStray } from '../state/typing.js';
import type { ModeDefinition } from './definition.js';
import { keyList } from './parts/key-list.js';
import { scroll } from './parts/question.js';

declare module '../state/model.js' {
  interface Modes {
    help: { scroll: number };
  }
}

export const help: ModeDefinition<'help'> = {
  guard: 'none',
  press(state, mode, key) {
    const action = actionOf(state, key.name);
    const isStray = isCharacter(key) && action !== 'help' && action !== 'quit';
    const typing = isStray ? withStray(state.typing, key, true) : state.typing;
    const room = inside(bodyOf(state, 1));
    const shown = {
      ...mode,
      scroll: Math.min(mode.scroll, keyList(state.keymap, room).length - room.height),
    };
    return scroll(state, shown, action ?? key.name) ?? step({ ...browsing(state), typing });
  },
  body({ keymap }, mode, area) {
    const { width, height } = inside(area);
    const all = keyList(keymap, { width, height });
    const lines = all.length <= height ? centred(all, { width, height }) : all;
    const first = Math.min(mode.scroll, Math.max(0, lines.length - height));
    const more = lines.length - first > height ? '(more below) ' : '';
    return [{ title: [bold(` Help ${more}`)], lines: lines.slice(first) }];
  },
  footer: (state) => [
    [dim(` ${keyFor(state, 'down')} ${keyFor(state, 'up')} scroll · any other key goes back`)],
  ],
};

// The command palette: every action of the key table, by name.
import fuzzysort from 'fuzzysort';
import { type ActionName, actionNames, keyTable } from '../../core/config/key-table.js';
import { ACCENT } from '../components/palette.js';
import { dim, fit, span } from '../components/spans.js';
import { actions } from '../state/actions.js';
import { whyUnavailable } from '../state/bindings.js';
import { type Editor, textOf } from '../state/editor.js';
import { browsing, step, withNotice } from '../state/model.js';
import type { ModeDefinition } from './definition.js';
import { choicesPanel, verticalSteps, within } from './parts/choices.js';
import { promptLine } from './parts/prompt-line.js';
import { typeInto } from './parts/text-box.js';

declare module '../state/model.js' {
  interface Modes {
    palette: { editor: Editor; choice: number };
  }
}

const KEY_WIDTH = 8;

/** `restoreAll` is listed as "restore all". */
const commands = actionNames
  .filter((action) => action !== 'palette')
  .map((action) => ({
    action,
    title: action.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`),
    help: keyTable[action].help,
  }));

const titleWidth = Math.max(...commands.map(({ title }) => title.length)) + 2;

/** Commands whose name matches, best first, then those whose description has every word. */
function commandsFor(query: string): { action: ActionName; title: string; help: string }[] {
  if (query === '') return commands;
  // In prose a space follows the colon, as in "note: prune".
  if (/^\s/.test(query)) return [];
  const named = fuzzysort.go(query, commands, { key: 'title', threshold: 0 }).map(({ obj }) => obj);
  const words = query.toLowerCase().split(/\s+/);
  const described = commands.filter(({ help }) => words.every((word) => help.toLowerCase().includes(word)));
  return [...new Set([...named, ...described])];
}

export const palette: ModeDefinition<'palette'> = {
  guard: 'text',
  press(state, mode, key) {
    const matching = commandsFor(textOf(mode.editor));
    const delta = verticalSteps[key.name];
    if (delta) return step({ ...state, mode: { ...mode, choice: within(mode.choice + delta, matching) } });
    if (key.name !== 'enter') return typeInto(state, { ...mode, choice: 0 }, key);
    const chosen = matching[within(mode.choice, matching)];
    if (!chosen)
      return step(withNotice(state, 'No command matches. Change the text, or press Esc.', 'error'));
    const list = browsing(state);
    const reason = whyUnavailable(list, chosen.action);
    return reason ? step(withNotice(list, reason, 'error')) : actions[chosen.action](list);
  },
  body: (state, { editor, choice }, area) => [
    choicesPanel(
      {
        title: 'Commands',
        items: commandsFor(textOf(editor)),
        chosen: choice,
        empty: 'No command matches.',
        line({ action, title, help }) {
          const style = { dimColor: whyUnavailable(state, action) !== null };
          return [
            ...fit([span(title, style)], titleWidth),
            ...fit([span(state.keymap[action][0] ?? '', { ...style, color: ACCENT })], KEY_WIDTH),
            dim(help),
          ];
        },
      },
      area,
    ),
  ],
  footer: ({ size }, { editor }) => [
    promptLine(':', editor, 'a command · ↑ ↓ choose · enter runs · esc closes', size.columns),
  ],
};

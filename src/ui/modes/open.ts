import { dim, endOf, fit, span } from '../components/spans.js';
import { openChoice } from '../state/actions.js';
import { type Editor, textOf } from '../state/editor.js';
import { step } from '../state/model.js';
import { choicesFor } from '../state/picker.js';
import type { ModeDefinition } from './definition.js';
import { choicesPanel, verticalSteps, within } from './parts/choices.js';
import { promptLine } from './parts/prompt-line.js';
import { typeInto } from './parts/text-box.js';

declare module '../state/model.js' {
  interface Modes {
    open: { editor: Editor; choice: number };
  }
}

const NOTE_WIDTH = 11;
/** On a wide screen the notes stay within reach of the eye. */
const MAX_WIDTH = 100;

export const open: ModeDefinition<'open'> = {
  guard: 'text',
  press(state, mode, key) {
    const query = textOf(mode.editor);
    const choices = choicesFor(state, query);
    const chosen = choices[within(mode.choice, choices)];
    if (key.name === 'enter' && chosen) return openChoice(state, chosen);
    if (key.name === 'tab') return step(state, { kind: 'complete-path', text: chosen?.label ?? query });
    const delta = verticalSteps[key.name];
    if (delta) return step({ ...state, mode: { ...mode, choice: within(mode.choice + delta, choices) } });
    return typeInto(state, { ...mode, choice: 0 }, key);
  },
  body: (state, { editor, choice }, area) => [
    choicesPanel(
      {
        title: state.projects.length > 0 ? 'Open a directory or project' : 'Open a directory',
        items: choicesFor(state, textOf(editor)),
        chosen: choice,
        // Long paths are truncated at the start, because the end is more informative.
        line({ label, note }, width) {
          const room = Math.min(width, MAX_WIDTH) - NOTE_WIDTH;
          return [...fit([span(endOf(label, room - 1))], room), dim(note)];
        },
      },
      area,
    ),
  ],
  footer: ({ size }, { editor }) => [
    promptLine('Open:', editor, 'a name, or a path (tab completes)', size.columns),
  ],
};

// Searches every terminal's scrollback and every transcript, on all machines, as you type.
import type { Input } from '../../core/operations/table.js';
import { type Editor, editorWith, textOf } from '../state/editor.js';
import { attachAtMatch, jumpToMatch } from '../state/jumping.js';
import type { Match } from '../state/locate.js';
import { browsing, type ModeOf, type State, type Step, step, withNotice } from '../state/model.js';
import type { ModeDefinition } from './definition.js';
import { verticalSteps, within } from './parts/choices.js';
import { searchFooter, searchPanels } from './parts/matches.js';
import { typeInto } from './parts/text-box.js';

declare module '../state/model.js' {
  interface Modes {
    search: {
      editor: Editor;
      isRegex: boolean;
      /** Null while the box is empty. Its identity separates this search's results from an earlier one's. */
      input: Input<'search'> | null;
      /** In the order that they were found, so that none moves under the cursor. */
      matches: Match[];
      choice: number;
      /** The machines that have not finished. */
      pending: (string | undefined)[];
      truncated: boolean;
      /** What could not be searched, and why. */
      problems: string[];
    };
  }
}

type Searching = ModeOf<'search'>;

/** A search starts when the typing pauses for this long. */
const TYPING_PAUSE_MS = 150;
const PAGE = 10;
const choiceSteps: typeof verticalSteps = { ...verticalSteps, pagedown: PAGE, pageup: -PAGE };

const noResults = { matches: [], choice: 0, pending: [], truncated: false, problems: [] };

export const openSearch = (state: State): State => ({
  ...state,
  mode: { kind: 'search', editor: editorWith(''), isRegex: false, input: null, ...noResults },
});

export const isSearchingFor = ({ mode }: State, input: Input<'search'>) =>
  mode.kind === 'search' && mode.input === input;

/** What one machine has reported since its last report. */
export interface Progress {
  matches?: Match[];
  problems?: string[];
  truncated?: boolean;
  isLast?: boolean;
}

export function withProgress(state: State, host: string | undefined, progress: Progress): State {
  const { mode } = state;
  if (mode.kind !== 'search') return state;
  const { matches = [], problems = [], truncated = false, isLast } = progress;
  return {
    ...state,
    mode: {
      ...mode,
      matches: [...mode.matches, ...matches],
      problems: [...new Set([...mode.problems, ...problems])],
      truncated: mode.truncated || truncated,
      pending: mode.pending.filter((one) => !isLast || one !== host),
    },
  };
}

function restart(state: State, mode: Searching): Step {
  // A line that was copied often ends with its line break.
  const text = textOf(mode.editor).replace(/\n+$/, '');
  if (text.trim() === '') return step({ ...state, mode: { ...mode, input: null, ...noResults } });
  const input = { text, regex: mode.isRegex };
  const hosts = [undefined, ...[...state.hosts].flatMap(([host, error]) => (error ? [] : host))];
  const problems = [...state.hosts].flatMap(([host, error]) =>
    error ? `${host} was not searched (${error.label}).` : [],
  );
  return step(
    { ...state, mode: { ...mode, input, ...noResults, pending: hosts, problems } },
    {
      kind: 'delay',
      ms: TYPING_PAUSE_MS,
      update: (later) =>
        isSearchingFor(later, input) ? step(later, { kind: 'search', input, hosts }) : step(later),
    },
  );
}

function reopen(state: State, last: Searching): Step {
  return last.pending.length > 0 ? restart(state, last) : step({ ...state, mode: last });
}

export const search: ModeDefinition<'search'> = {
  // Enter only moves the cursor, so stray text can do no harm.
  guard: 'none',
  captures: ['esc'],
  press(state, mode, key) {
    const { matches, input } = mode;
    const closed = { ...browsing(state), lastSearch: input ? mode : state.lastSearch };
    if (key.name === 'esc') return step(closed);
    if (key.name === 'ctrl+r') return restart(state, { ...mode, isRegex: !mode.isRegex });
    if (key.name === 'up' && !input && state.lastSearch?.kind === 'search')
      return reopen(state, state.lastSearch);
    const delta = choiceSteps[key.name];
    if (delta) return step({ ...state, mode: { ...mode, choice: within(mode.choice + delta, matches) } });
    if (key.name === 'enter' || key.name === 'ctrl+o') {
      const match = matches[mode.choice];
      if (match) return (key.name === 'enter' ? jumpToMatch : attachAtMatch)(closed, match);
      return step(withNotice(state, `There is no match to go to${mode.pending.length > 0 ? ' yet' : ''}.`));
    }
    const typed = typeInto(state, mode, key);
    const edited = typed.state.mode as Searching;
    return textOf(edited.editor) === textOf(mode.editor) ? typed : restart(state, edited);
  },
  body: searchPanels,
  footer: searchFooter,
};

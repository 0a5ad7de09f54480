// A mode is whatever takes the keys away from the list: a text box, a question, the help. To add one, write
// a file that declares its state in `Modes` and exports its definition, and list it in table.ts.
import type { Area } from '../components/area.js';
import type { Span } from '../components/spans.js';
import type { Mouse, Press } from '../state/key.js';
import type { Modes, ModeOf, State, Step } from '../state/model.js';

/** What one panel shows. It is plain data, because modes are loaded before Ink is. */
export interface PanelContent {
  title: readonly Span[];
  lines: readonly (readonly Span[])[];
  /** Shown in the bottom border. */
  note?: string;
  /** How many lines have scrolled off the top. */
  scrolled?: number;
  /** The panel without a width takes the remaining space. */
  width?: number;
}

/**
 * How a mode is protected from text that was meant for another window. state/input.ts has the rules.
 * - `commands`: keys are commands, as in the list. Pass any other key to `ignoreKey`.
 * - `text`: keys are text, and Enter submits it.
 * - `question`: one key decides, so a key that arrives too soon cancels.
 * - `none`: the mode has no side effects, or was entered through one of the others.
 */
export type Guard = 'commands' | 'text' | 'question' | 'none';

export interface ModeDefinition<Kind extends keyof Modes> {
  guard: Guard;
  /** Its text can have several lines, so Ctrl-J adds one and is not Enter. */
  multiline?: true;
  /** Esc returns to the list and Ctrl-C quits, unless they are listed here, in which case `press` gets them. */
  captures?: readonly ('esc' | 'ctrl+c')[];
  press(state: State, mode: ModeOf<Kind>, key: Press): Step;
  /** Replaces the list's handling of the mouse. */
  mouse?(state: State, mode: ModeOf<Kind>, mouse: Mouse): Step;
  /** Called after each listing. */
  refresh?(state: State, mode: ModeOf<Kind>): Step;
  /** Panels, from left to right, that replace the list and the preview. */
  body?(state: State, mode: ModeOf<Kind>, area: Area): PanelContent[] | undefined;
  /** The lines at the bottom of the screen. Any notice is shown above them. */
  footer(state: State, mode: ModeOf<Kind>): Span[][];
}

// The first screen: what to do when there is no workspace yet.
import { abbreviateHome } from '../../core/system/environment.js';
import { ACCENT } from '../components/palette.js';
import { bold, dim, endOf, fit, type Span, span } from '../components/spans.js';
import { keyFor } from '../state/keys.js';
import type { State } from '../state/model.js';

export function welcome(state: State): Span[][] {
  const here = endOf(abbreviateHome(state.cwd, state.home), Math.max(12, state.size.columns - 48));
  const steps = [
    [
      keyFor(state, 'attach'),
      `Open ${here} as a workspace`,
      `or ${keyFor(state, 'open')} for another directory`,
    ],
    [
      keyFor(state, 'launch'),
      'Start a coding agent or a shell in it',
      'each gets a row that says what it is doing',
    ],
    [keyFor(state, 'next'), 'Jump to whatever needs you', 'a question, a failed command or a finished task'],
  ] as const;
  const keyWidth = Math.max(...steps.map(([key]) => key.length)) + 3;
  return [
    [bold('No workspaces yet.'), span(' Three keys to start with:')],
    ...steps.flatMap(([key, action, detail]) => [
      [],
      [...fit([span(key, { color: ACCENT, bold: true })], keyWidth), span(action)],
      [...fit([], keyWidth), dim(detail)],
    ]),
    [],
    [dim('Your terminals live in tmux, and keep running when you quit.')],
  ];
}

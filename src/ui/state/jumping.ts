// Goes to a match of the search. Its terminal is read again, because it may have printed more since.
import type { Result } from '../../core/operations/table.js';
import { inside } from '../components/area.js';
import { reflow } from '../components/reflow.js';
import { highlighted } from '../modes/parts/matches.js';
import { screenTab } from '../preview/screen.js';
import { focusOn, withPreview } from './focus.js';
import { onHost } from './hosts.js';
import { keyFor } from './keys.js';
import { layoutOf } from './layout.js';
import { keyOf, targetOf } from './listings.js';
import { locate, type Match } from './locate.js';
import { askAndWait, callAndWait } from './calls.js';
import { type State, type Step, step, type TerminalSubject, withNotice } from './model.js';
import { showTab } from './preview.js';
import { allTerminals } from './rows.js';

/** More than tmux is likely to keep. `read` limits the size of its result. */
const ALL_LINES = 1_000_000;

function withTerminal(
  state: State,
  match: Match,
  go: (state: State, subject: TerminalSubject) => Step,
): Step {
  const address = onHost(match.host, match.terminal);
  const subject = allTerminals(state).find(
    ({ workspace, terminal }) =>
      workspace.host === match.host &&
      (match.paneId
        ? workspace.instance === match.instance && terminal.paneId === match.paneId
        : terminal.address === address),
  );
  return subject
    ? go(focusOn(state, keyOf(subject)), subject)
    : step(withNotice(state, `${address} has closed.`, 'error'));
}

/** Pauses the preview with the match in its middle. The line is wrapped, so that the match is never cut off. */
function showInPreview(
  earlier: State,
  subject: TerminalSubject,
  match: Match,
  { text }: Result<'read'>,
): State {
  const state = withPreview(showTab(earlier, screenTab.title));
  const lines = text.split('\n');
  const found = locate(match, lines, match.linesFromEnd);
  const { preview } = layoutOf(state);
  if (!found || !preview) {
    const advice = `To attach at it, press ${keyFor(state, 'search')}, ↑ and ctrl+o.`;
    return withNotice(state, `That line has gone, or is too far back for the preview. ${advice}`);
  }
  const { width, height } = inside(preview);
  const rows = reflow([highlighted(found)], width, Infinity);
  const below = rows.length - 1 - rows.findIndex((row) => row.some(({ style }) => style.inverse));
  const marked = rows.map((row) =>
    row.map(({ text: part, style }) => (style.inverse ? `\x1b[7m${part}\x1b[27m` : part)).join(''),
  );
  const back = Math.max(0, lines.length - 1 - found.index + below - Math.floor(height / 2));
  const history = { key: keyOf(subject), text: lines.toSpliced(found.index, 1, ...marked).join('\n'), back };
  return { ...state, history };
}

export const jumpToMatch = (earlier: State, match: Match): Step =>
  withTerminal(earlier, match, (state, subject) => {
    const { host } = match;
    const label = `Reading ${subject.terminal.address}`;
    const input = { ...targetOf(subject), glance: true };
    if (match.source === 'screen')
      return askAndWait(
        state,
        label,
        { name: 'read', input: { ...input, scrollback: ALL_LINES }, host },
        (later, screen) => step(showInPreview(later, subject, match, screen)),
      );
    return askAndWait(
      state,
      label,
      { name: 'answer', input: { ...input, all: true }, host },
      (later, { messages = [] }) =>
        step({ ...later, mode: { kind: 'transcript', match, messages, moved: 0 } }),
    );
  });

/** For a line of the scrollback, tmux's copy mode opens on it. */
export const attachAtMatch = (earlier: State, match: Match): Step =>
  withTerminal(earlier, match, (state, subject) => {
    const { host, line, linesFromEnd } = match;
    const attach = (ready: State) => step(ready, { kind: 'attach', input: targetOf(subject), host });
    if (match.source !== 'screen' || subject.terminal.headless) return attach(state);
    const { address } = subject.terminal;
    const request = { name: 'reveal', input: { ...targetOf(subject), line, linesFromEnd }, host } as const;
    return callAndWait(state, `Finding the line in ${address}`, { request, subject: address }, attach);
  });

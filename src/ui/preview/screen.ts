// The Screen tab. Scrolling and copying work on a capture, so the pane never enters copy mode.
import { plural } from '../../core/format/text.js';
import { parseAnsi } from '../components/ansi.js';
import { windowOf } from '../components/area.js';
import { clip, dim, type Span, textOfLines, wrap } from '../components/spans.js';
import { errorOfHost } from '../state/hosts.js';
import { keyFor } from '../state/keys.js';
import { keyOf } from '../state/listings.js';
import { type State, type Step, step, withNotice } from '../state/model.js';
import type { Page, PreviewTab, TabContext } from './definition.js';

export const following = (state: State): State => ({ ...state, history: null });

let parsed = { text: '', lines: parseAnsi('') };

/** Empty until the selected terminal's capture arrives, so that another terminal's screen is never shown. */
function screenOf({ state: { preview, history }, workspace, terminal }: TabContext): Span[][] {
  const isLive = workspace && terminal && preview?.key === keyOf({ workspace, terminal });
  const text = history?.text ?? (isLive ? preview.text : '');
  if (text !== parsed.text) parsed = { text, lines: parseAnsi(text) };
  return parsed.lines;
}

const visiblePart = (context: TabContext) =>
  windowOf(screenOf(context), context.height, context.state.history?.back);

function whyNoScreen({ state, row, workspace }: TabContext): string | undefined {
  if (row.kind === 'host')
    return state.popup ? undefined : `Press ${keyFor(state, 'open')} to open a directory on ${row.host}.`;
  if (!workspace) return 'Its terminal has closed.';
  if (workspace.running) return undefined;
  if (state.popup) return 'Stopped. Press enter to open it.';
  const [attach, palette] = [keyFor(state, 'attach'), keyFor(state, 'palette')];
  return `Stopped. Press ${attach} to open it.\nAfter a reboot, press ${palette} and choose "restore all".`;
}

/** Cutting a horizontal rule loses no text, so the cut is not marked. */
const isRule = (line: readonly Span[]) => line.every(({ text }) => /^[ ─━═▀▄]*$/.test(text));

function draw(context: TabContext): Page {
  const { state, row, workspace, width, height } = context;
  const hostError = errorOfHost(state, row.kind === 'host' ? row.host : workspace?.host);
  if (hostError) return { lines: wrap(hostError.text, width, height) };
  const reason = whyNoScreen(context);
  if (reason) return { lines: reason.split('\n').map((line) => [dim(line)]) };
  const { shown, back } = visiblePart(context);
  return {
    lines: shown.map((line) => (isRule(line) ? clip(line, width, '') : line)),
    alert: back > 0 ? `↑ ${plural(back, 'line')} back, paused` : state.history?.text ? 'paused' : undefined,
  };
}

/** Scrolling down to the last line resumes following the terminal. */
function scroll({ state, workspace, terminal, height }: TabContext, linesUp: number): Step {
  const { history } = state;
  const wanted = (history?.back ?? 0) + linesUp;
  if (!workspace || !terminal || wanted <= 0) return step(following(state));
  if (!history) {
    const subject = { workspace, terminal };
    const reading = { key: keyOf(subject), text: null, back: wanted };
    return step({ ...state, history: reading }, { kind: 'read-history', subject });
  }
  if (history.text === null) return step({ ...state, history: { ...history, back: wanted } });
  const { back } = windowOf(history.text.split('\n'), height, wanted);
  if (back > 0) return step({ ...state, history: { ...history, back } });
  return step(withNotice(following(state), `${terminal.address} has no earlier lines.`));
}

export const screenTab: PreviewTab = {
  title: 'Screen',
  appliesTo: () => true,
  draw,
  scroll,
  copy: (context) => textOfLines(visiblePart(context).shown),
};

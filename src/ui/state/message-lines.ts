// The message at the top of the footer. Its height decides how much room the panels have.
import { killQuestion } from '../../core/format/labels.js';
import { WARNING } from '../components/palette.js';
import { type Span, span, wrap } from '../components/spans.js';
import { onHost } from './hosts.js';
import type { State, Subject } from './model.js';
import { sendObstacle } from './sending.js';

const MAX_LINES = 3;

const killPrompt = ({ workspace, terminal }: Subject) =>
  killQuestion(
    {
      ...workspace,
      name: onHost(workspace.host, workspace.name),
      ...(terminal && { terminals: [terminal] }),
    },
    !terminal,
  );

const asError = (text: string) => ({ text: `✗ ${text}`, color: 'red' });

function currentMessage(state: State): { text: string; color?: string } | null {
  const { mode, notice, outage } = state;
  if (mode.kind === 'kill') return { text: killPrompt(mode.subject), color: WARNING };
  if (notice) return notice.tone === 'error' ? asError(notice.text) : notice;
  const obstacle = mode.kind === 'send' && sendObstacle(state, mode);
  if (obstacle) return { text: obstacle, color: WARNING };
  return outage ? asError(outage) : null;
}

export function messageLines(state: State): Span[][] {
  const message = currentMessage(state);
  if (!message) return [];
  const { columns, rows } = state.size;
  const maxLines = Math.max(1, Math.min(MAX_LINES, Math.floor((rows - 3) / 2)));
  const lines = wrap(message.text, columns - 1, maxLines, { color: message.color });
  return lines.map((line) => [span(' '), ...line]);
}

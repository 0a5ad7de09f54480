import { killQuestion } from '../../core/format/labels.js';
import { ERROR, WARNING } from '../components/palette.js';
import { dim, span } from '../components/spans.js';
import { onHost } from '../state/hosts.js';
import { targetOf } from '../state/listings.js';
import { wrappedMessage } from '../state/message-lines.js';
import { callAndWait } from '../state/calls.js';
import { type Subject } from '../state/model.js';
import type { ModeDefinition } from './definition.js';
import { decline } from './parts/question.js';

declare module '../state/model.js' {
  interface Modes {
    kill: { subject: Subject };
  }
}

const killPrompt = ({ workspace, terminal }: Subject) =>
  killQuestion(
    {
      ...workspace,
      name: onHost(workspace.host, workspace.name),
      ...(terminal && { terminals: [terminal] }),
    },
    !terminal,
  );

export const kill: ModeDefinition<'kill'> = {
  guard: 'question',
  press(state, { subject }, key) {
    if (key.name !== 'y' && key.name !== 'Y') return decline(state, key, 'Nothing was killed.');
    const { workspace, terminal } = subject;
    const confirmed = (terminal ? [terminal] : workspace.terminals).flatMap(({ paneId }) => paneId ?? []);
    const name = terminal?.address ?? workspace.name;
    return callAndWait({ ...state, watching: false }, `Killing ${name}`, {
      request: { name: 'kill', input: { ...targetOf(subject), confirmed }, host: workspace.host },
      subject: name,
    });
  },
  footer: (state, { subject }) => [
    ...wrappedMessage(state, killPrompt(subject), WARNING),
    [span(' y/N ', { color: ERROR, bold: true }), dim(' y kills, any other key keeps it')],
  ],
};

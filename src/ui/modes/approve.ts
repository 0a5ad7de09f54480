import { approvalLabel } from '../../core/format/labels.js';
import { abbreviateHome } from '../../core/system/environment.js';
import { type Approval, PERSON } from '../../core/types.js';
import { browsing, type ModeOf, type OnHost, type Request, step } from '../state/model.js';
import type { ModeDefinition } from './definition.js';
import { answersLine, decline, type Details, scroll, withDetails } from './parts/question.js';

declare module '../state/model.js' {
  interface Modes {
    approve: { approval: OnHost<Approval>; scroll: number };
  }
}

function describe(approval: Approval, home: string): Details['paragraphs'] {
  const { actor, terminal, cwd, rule, command, destination } = approval;
  const folder = abbreviateHome(cwd, home);
  if (!destination)
    return [
      `${actor} asks to run this in ${terminal}, in ${folder}.`,
      `Rule: ${rule}`,
      '',
      { text: command, style: { bold: true } },
    ];
  return [
    { text: `${approvalLabel(approval)}.`, style: { bold: true } },
    `The host list of ${terminal} does not allow it. If you do, the terminal can send it any file that it can read.`,
    '',
    'Once allows the connections that are waiting, or else the next one.',
    `Always allows this host and port for ${actor === PERSON ? 'your terminals' : actor} in ${folder}.`,
  ];
}

export const approve: ModeDefinition<'approve'> = {
  guard: 'question',
  press(state, mode, key) {
    const { name } = key;
    const { id, terminal } = mode.approval;
    const requests = new Map<string, Request>([
      ['y', { name: 'approve', input: { id } }],
      ['A', { name: 'approve', input: { id, always: true } }],
      ['n', { name: 'deny', input: { id } }],
    ]);
    const request = requests.get(name);
    return request
      ? step(browsing(state), {
          kind: 'call',
          request: { ...request, host: mode.approval.host },
          subject: terminal,
        })
      : (scroll(state, mode, name) ??
          decline(state, key, 'Not answered. The request is still in the inbox.'));
  },
  ...withDetails<ModeOf<'approve'>>(
    ({ home }, { approval }) => ({ title: 'Approval', paragraphs: describe(approval, home) }),
    (_, __, scrollHint) => [answersLine('y once · A always · n deny', `esc leaves it open${scrollHint}`)],
  ),
};

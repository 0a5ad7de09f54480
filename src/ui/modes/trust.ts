import type { TrustRequest } from '../../core/types.js';
import { callAndWait } from '../state/calls.js';
import { type Request } from '../state/model.js';
import type { ModeDefinition } from './definition.js';
import { answersLine, questionPanel, scroll } from './parts/question.js';

declare module '../state/model.js' {
  interface Modes {
    trust: { question: TrustRequest; request: Request; scroll: number };
  }
}

export const trust: ModeDefinition<'trust'> = {
  guard: 'question',
  press(state, mode, { name }) {
    const { question, request } = mode;
    const scrolled = scroll(state, mode, name);
    if (scrolled) return scrolled;
    if (name !== 'y')
      return callAndWait(state, 'Opening', {
        request: { ...request, input: { ...request.input, plain: true } } as Request,
        subject: question.root,
      });
    const first: Request = {
      name: 'trust',
      input: { dir: question.root, exact: true, digest: question.digest },
    };
    return callAndWait(state, 'Opening', { first, request, subject: question.root });
  },
  body: (_, { question: { file, commands }, scroll }, area) => [
    questionPanel('Project file', [`${file} can run commands:`, ...commands], scroll, area),
  ],
  footer: () => [answersLine('Trust it? y/N', 'n opens a plain shell · j k scroll')],
};

import { name, toggle, word } from '../../config/validators.js';
import { freeText, operation, optional, required } from '../definition.js';

const approvalId = required('<approval>', name, 'as lmx approvals shows it');

const approvals = () => import('../handlers/approvals.js');
const profiles = () => import('../handlers/profiles.js');

export const permissionOperations = {
  approvals: operation({
    summary: 'List the commands that wait for approval, and the answers that stand',
    example: '',
    effect: 'look',
    callers: 'anyone',
    parameters: {},
    load: async () => (await approvals()).list,
  }),
  approve: operation({
    summary: "Let an agent's command run once",
    example: '3f9a1c07b2de --always',
    effect: 'change',
    callers: 'person',
    parameters: {
      id: approvalId,
      always: optional('--always', toggle, 'approve its rule for that agent and workspace'),
    },
    load: async () => (await approvals()).approve,
  }),
  deny: operation({
    summary: "Refuse an agent's command",
    example: '3f9a1c07b2de',
    effect: 'change',
    callers: 'person',
    parameters: { id: approvalId },
    load: async () => (await approvals()).deny,
  }),
  revoke: operation({
    summary: 'Take an answer back',
    example: '3f9a1c07b2de',
    effect: 'change',
    callers: 'person',
    parameters: { id: approvalId },
    load: async () => (await approvals()).revoke,
  }),
  'profile.ls': operation({
    summary: 'List the profiles of the current project',
    example: '',
    effect: 'look',
    callers: 'anyone',
    parameters: {},
    load: async () => (await profiles()).list,
  }),
  'profile.explain': operation({
    summary: 'Show a profile as an agent gets it, and its verdict on a command',
    example: "offline 'git push'",
    effect: 'look',
    callers: 'anyone',
    parameters: {
      name: required('<profile>', name, 'a profile'),
      command: freeText(optional('[command]', word, 'a line to judge')),
    },
    load: async () => (await profiles()).explain,
  }),
  trust: operation({
    summary: 'Trust the project file as it is now',
    example: '~/code/api',
    effect: 'change',
    callers: 'person',
    parameters: {
      dir: optional('[dir]', name, 'any directory of the project (default: the current one)'),
      exact: optional('--exact', toggle, 'use this very directory, without looking for the root'),
      digest: optional(null, name, 'refuse unless the content is still the one that was shown'),
    },
    load: async () => (await import('../handlers/trust.js')).trust,
  }),
};

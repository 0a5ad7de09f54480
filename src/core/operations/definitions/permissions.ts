import { name, toggle, word } from '../../config/validators.js';
import { freeText, operation, optional, required } from '../definition.js';

const approvalId = required('<approval>', name, 'an approval id, as listed by lmx approvals');

const approvals = () => import('../handlers/approvals.js');
const profiles = () => import('../handlers/profiles.js');

export const permissionOperations = {
  approvals: operation({
    summary: 'List pending and answered approvals',
    example: '',
    effect: 'read',
    callers: 'anyone',
    parameters: {},
    load: async () => (await approvals()).list,
  }),
  approve: operation({
    summary: "Allow an agent's command, or a connection to a host, once",
    example: '3f9a1c07b2de --always',
    effect: 'change',
    callers: 'user',
    parameters: {
      id: approvalId,
      always: optional(
        '--always',
        toggle,
        'approve the matching rule or the host permanently, for this agent and workspace',
      ),
    },
    load: async () => (await approvals()).approve,
  }),
  deny: operation({
    summary: "Deny an agent's command, or a connection to a host",
    example: '3f9a1c07b2de',
    effect: 'change',
    callers: 'user',
    parameters: { id: approvalId },
    load: async () => (await approvals()).deny,
  }),
  revoke: operation({
    summary: 'Revoke an approval or a denial',
    example: '3f9a1c07b2de',
    effect: 'change',
    callers: 'user',
    parameters: { id: approvalId },
    load: async () => (await approvals()).revoke,
  }),
  'profile.ls': operation({
    summary: 'List the profiles of the current project',
    example: '',
    effect: 'read',
    callers: 'anyone',
    parameters: {},
    load: async () => (await profiles()).list,
  }),
  'profile.explain': operation({
    summary: 'Show a profile as it applies to an agent, and check a command against it',
    example: "read-only 'git push'",
    effect: 'read',
    callers: 'anyone',
    parameters: {
      name: required('<profile>', name, 'the profile name'),
      command: freeText(optional('[command]', word, 'a command line to check')),
    },
    load: async () => (await profiles()).explain,
  }),
  trust: operation({
    summary: 'Trust the current content of the project file',
    example: '~/code/api',
    effect: 'change',
    callers: 'user',
    parameters: {
      dir: optional('[dir]', name, 'any directory in the project (default: the current directory)'),
      exact: optional('--exact', toggle, 'use this directory instead of searching for the project root'),
      digest: optional(null, name, 'fail if the content no longer matches this digest'),
    },
    load: async () => (await import('../handlers/trust.js')).trust,
  }),
};

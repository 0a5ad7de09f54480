import { name, toggle, word } from '../../config/validators.js';
import { freeText, operation, optional, required } from '../definition.js';

const preferenceName = required(
  '<preference>',
  name,
  'a preference name, or keys.ACTION for a TUI key binding',
);

const setup = () => import('../handlers/setup.js');
const hosts = () => import('../handlers/hosts.js');
const settings = () => import('../handlers/settings.js');

export const settingOperations = {
  doctor: operation({
    summary: 'Check the installation and suggest fixes',
    example: '',
    effect: 'read',
    callers: 'anyone',
    parameters: {},
    load: async () => (await import('../doctor/doctor.js')).doctor,
  }),
  agents: operation({
    summary: 'List the coding agents that launch supports',
    example: null,
    effect: 'read',
    callers: 'anyone',
    parameters: {},
    load: async () => (await setup()).agents,
  }),
  setup: operation({
    summary: 'Print .tmux.conf lines and MCP registration instructions',
    example: '',
    effect: 'read',
    callers: 'anyone',
    parameters: {
      remove: optional(
        '--remove',
        toggle,
        'remove the leasemux key binding, hook and instance id from the tmux server',
      ),
    },
    load: async () => (await setup()).setup,
  }),
  'host.add': operation({
    summary: 'Add a remote host for --host and the TUI',
    example: 'build me@build.example.com',
    effect: 'change',
    callers: 'user',
    parameters: {
      name: required('<name>', name, 'a name for the host'),
      destination: optional('[destination]', name, 'the ssh destination (default: the name)'),
      via: freeText(
        optional(
          '--via <argv>',
          name,
          "connect with this command instead of ssh, such as 'docker exec -i web'",
        ),
      ),
      lmx: freeText(optional('--lmx <argv>', name, 'the command that starts lmx on the host')),
    },
    load: async () => (await hosts()).add,
  }),
  'host.rm': operation({
    summary: 'Remove a host from the list, without changing anything on it',
    example: 'build',
    effect: 'change',
    callers: 'user',
    parameters: { name: required('<host>', name, 'the host name') },
    load: async () => (await hosts()).remove,
  }),
  'host.ls': operation({
    summary: 'List the hosts',
    example: '',
    effect: 'read',
    callers: 'anyone',
    parameters: {},
    load: async () => (await hosts()).list,
  }),
  'config.ls': operation({
    summary: 'List the preferences',
    example: '',
    effect: 'read',
    callers: 'anyone',
    parameters: {},
    load: async () => (await settings()).list,
  }),
  'config.get': operation({
    summary: 'Print one preference',
    example: 'takeover_key',
    effect: 'read',
    callers: 'anyone',
    parameters: { name: preferenceName },
    load: async () => (await settings()).get,
  }),
  'config.set': operation({
    summary: 'Change a preference',
    example: 'takeover_key T',
    effect: 'change',
    callers: 'user',
    parameters: { name: preferenceName, value: freeText(required('<value>', word, 'the new value')) },
    load: async () => (await settings()).set,
  }),
  'config.unset': operation({
    summary: 'Reset a preference to its default',
    example: 'takeover_key',
    effect: 'change',
    callers: 'user',
    parameters: { name: preferenceName },
    load: async () => (await settings()).set,
  }),
};

import { name, toggle, word } from '../../config/validators.js';
import { freeText, operation, optional, required } from '../definition.js';

const preferenceName = required('<preference>', name, 'a preference, or keys.ACTION for a key of the TUI');

const setup = () => import('../handlers/setup.js');
const hosts = () => import('../handlers/hosts.js');
const settings = () => import('../handlers/settings.js');

export const settingOperations = {
  doctor: operation({
    summary: 'Check tmux, the store, the sandbox, shells, agents and hosts, and give remedies',
    example: '',
    effect: 'look',
    callers: 'anyone',
    parameters: {},
    load: async () => (await import('../doctor/doctor.js')).doctor,
  }),
  agents: operation({
    summary: 'List the coding agents that launch knows',
    example: null,
    effect: 'look',
    callers: 'anyone',
    parameters: {},
    load: async () => (await setup()).agents,
  }),
  setup: operation({
    summary: 'Print the lines for .tmux.conf, and how to register the MCP server with agents',
    example: '',
    effect: 'look',
    callers: 'anyone',
    parameters: {
      remove: optional('--remove', toggle, 'take our key, hook and instance id off the tmux server'),
    },
    load: async () => (await setup()).setup,
  }),
  'host.add': operation({
    summary: 'Name another machine, for --host and the TUI',
    example: 'build me@build.example.com',
    effect: 'change',
    callers: 'person',
    parameters: {
      name: required('<name>', name, 'what to call it'),
      destination: optional('[destination]', name, 'as ssh takes it (default: the name)'),
      via: freeText(
        optional(
          '--via <argv>',
          name,
          "a command that carries stdio, in place of ssh, such as 'docker exec -i web'",
        ),
      ),
      lmx: freeText(optional('--lmx <argv>', name, 'how to start lmx there')),
    },
    load: async () => (await hosts()).add,
  }),
  'host.rm': operation({
    summary: 'Forget a host. Nothing on it is touched',
    example: 'build',
    effect: 'change',
    callers: 'person',
    parameters: { name: required('<host>', name, 'a host') },
    load: async () => (await hosts()).remove,
  }),
  'host.ls': operation({
    summary: 'List the hosts',
    example: '',
    effect: 'look',
    callers: 'anyone',
    parameters: {},
    load: async () => (await hosts()).list,
  }),
  'config.ls': operation({
    summary: 'List the preferences',
    example: '',
    effect: 'look',
    callers: 'anyone',
    parameters: {},
    load: async () => (await settings()).list,
  }),
  'config.get': operation({
    summary: 'Print one preference',
    example: 'takeover_key',
    effect: 'look',
    callers: 'anyone',
    parameters: { name: preferenceName },
    load: async () => (await settings()).get,
  }),
  'config.set': operation({
    summary: 'Change a preference',
    example: 'takeover_key T',
    effect: 'change',
    callers: 'person',
    parameters: { name: preferenceName, value: freeText(required('<value>', word, 'its new value')) },
    load: async () => (await settings()).set,
  }),
  'config.unset': operation({
    summary: 'Put a preference back to its default',
    example: 'takeover_key',
    effect: 'change',
    callers: 'person',
    parameters: { name: preferenceName },
    load: async () => (await settings()).set,
  }),
};

import { expect, test } from 'vitest';
import { parseArguments } from '../../src/cli/mcp/arguments.js';
import { translateAdvice, translateError, translateWarnings } from '../../src/cli/mcp/hints.js';
import { tools } from '../../src/cli/mcp/tools.js';
import { LeasemuxError } from '../../src/core/errors.js';

const tool = (name) => tools.find((one) => one.name === `sys_terminal_${name}`);

test('the schemas derived from the operations are the published ones', () => {
  const signatures = tools.map(({ name, properties, required = [] }) => {
    const args = Object.entries(properties).map(
      ([key, schema]) =>
        `${key}${required.includes(key) ? '!' : ''}:${schema.enum?.join('|') ?? schema.type}`,
    );
    return `${name.replace('sys_terminal_', '')} ${args.join(' ')}`;
  });
  const target = 'terminal:string session:string address:string';
  expect(signatures).toEqual([
    'launch terminal!:string session!:string cwd:string sandbox:none|linux_bwrap approval_wait_ms:integer',
    `run ${target} command!:string timeout_ms:integer approval_wait_ms:integer`,
    `send ${target} text:string keys:string approval_wait_ms:integer`,
    `read ${target} scrollback:integer cursor:string`,
    `wait ${target} match:string status:string quiet_ms:integer exit:boolean timeout_ms:integer`,
    `signal ${target} signal!:string`,
    'list cursor:string',
    `close ${target}`,
    `lease ${target} action!:acquire|release|handoff to:string wait_ms:integer`,
    'sys_agent_launch agent!:string session!:string prompt:string branch:string',
    'sys_agent_prompt address!:string text!:string timeout_ms:integer',
    'sys_agent_answer address!:string cursor:string',
  ]);
});

test.each([
  ['run', { command: 'x', timeout_ms: '2s', approval_wait_ms: null }, { command: 'x', timeout: 2000 }],
  ['read', { address: 'a:b', terminal: '', session: '', cursor: '' }, { address: 'a:b' }],
  ['wait', { status: ['idle'], exit: 'true' }, { status: ['idle'], exit: true }],
  ['send', { text: '', keys: '' }, { text: '', keys: '' }],
  ['lease', { action: 'release', to: '', wait_ms: -1 }, { action: 'release' }],
])('%s accepts %j', (name, given, values) => {
  expect(parseArguments(name, tool(name).arguments, given)).toEqual(values);
});

test.each([
  ['wait', 'Use --match or --quiet.', 'Use match or quiet_ms.'],
  ['send', 'Run: lmx wait a:b --timeout 5s', 'Call sys_terminal_wait a:b timeout_ms 5s'],
  [
    'run',
    'Run: lmx lease acquire a:b --wait 5m',
    'Call sys_terminal_lease with action "acquire" on a:b wait_ms 5m',
  ],
  ['send', 'Clear it. Use --force to add to it.', 'Clear it.'],
  ['launch', 'Run: lmx open /a --repair', 'Ask the user to do this. Run: lmx open /a --repair'],
  ['launch', 'Ask the user to run: lmx trust /a', 'Ask the user to run: lmx trust /a'],
  ['run', 'Another lmx holds it.', 'Another lmx holds it.'],
])('for %s, "%s" becomes "%s"', (name, advice, expected) => {
  expect(translateAdvice(advice, tool(name))).toBe(expected);
});

test('warnings are translated', () => {
  const { warnings } = translateWarnings({ warnings: ['Run: lmx kill %3', 'Use --force.'] }, tool('close'));
  expect(warnings).toEqual(['Call sys_terminal_close %3']);
});

test.each(['bad_input', 'command_denied'])('a flag quoted from the caller is not renamed in %s', (code) => {
  const command = 'curl --timeout 5';
  const error = new LeasemuxError(code, `Cannot run "${command}".`, 'See: lmx run --help');
  expect(translateError(error, tool('run'), { command })).toMatchObject({
    message: error.message,
    hint: expect.stringMatching(/^[A-Z][^-]+$/),
  });
});

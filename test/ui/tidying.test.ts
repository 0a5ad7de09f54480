import { expect, test } from 'vitest';
import { textOfLines } from '../../src/ui/components/spans.js';
import { readBindings } from '../../src/ui/state/keys.js';
import { footerLines } from '../../src/ui/views/footer.js';
import { after, answered, lease, listed, terminal, workspace } from '../support/ui.js';

const api = workspace('api', [
  terminal('api:shell', '%1'),
  terminal('api:dev', '%2', { active: false, status: 'exited', exitCode: 1, lease: lease('lead') }),
]);
const listing = listed([api]);
const onBox = (keys) =>
  after([listed([]), { ...listing, host: 'box' }, 'G', ...keys], undefined, (state) => ({
    ...state,
    hosts: new Map([['box', null]]),
  }));
/** The text in the question's box. */
const questionOf = ({ state }) =>
  Array.from(textOfLines(footerLines(state)).matchAll(/^│ (.*?) *│$/gm), ([, line]) => line).join('\n');
const failed = ({ requests }) => ({
  kind: 'finished',
  request: requests[0],
  notice: { tone: 'error', text: 'No.' },
});

test('R renames the selected row, and a refused name comes back', () => {
  expect(after([listing, 'R', 'tab', '2', 'enter']).requests).toMatchObject([
    { name: 'rename', input: { target: 'api', name: 'api2' } },
  ]);
  expect(onBox(['R', 'x', 'enter']).requests).toMatchObject([
    { host: 'box', input: { target: 'api:%2', instance: 'i1', name: 'x' } },
  ]);
  expect(after([listing, 'R', 'enter']).requests).toEqual([]);
  expect(after([listing, 'R', 'x', 'enter', failed]).state.mode.editor.before).toBe('x');
});

test('d lists the marked terminals, asks once, and kills only those', () => {
  const start = [listing, 'space', 'd'];
  expect(questionOf(after(start))).toBe('api:shell (running bash)\napi:dev (exited, held by lead)');
  expect(after([...start, 'enter']).requests).toEqual([]);
  const grown = listed([{ ...api, terminals: [...api.terminals, terminal('api:new', '%3')] }]);
  expect(after([...start, grown, 'y']).requests.map(({ input }) => input.target)).toEqual([
    'api:%1',
    'api:%2',
  ]);
});

test('x dismisses an item, and neither answers an approval nor removes a prompt unseen', () => {
  expect(onBox(['x']).requests).toMatchObject([
    { name: 'dismiss', host: 'box', input: { target: 'api:%2' } },
  ]);
  const approvals = [{ id: 'a1', actor: 'lead', terminal: 'api:dev', command: 'rm', cwd: '/', rule: 'ask' }];
  const undelivered = [{ id: 'q1', terminal: 'api:dev', actor: 'lead', text: 'Fix it' }];
  const inbox = [{ ...listing, approvals, undelivered }, '3'];
  expect(after([listing, 'j', 'x'])).toMatchObject({ requests: [], state: { notice: { tone: 'error' } } });
  expect(after([...inbox, 'x']).state.notice.text).toContain('Press a to allow or deny it');
  expect(questionOf(after([...inbox, 'G', 'x']))).toContain('Fix it');
});

test('prune removes what it listed, on the machine of the selected row', () => {
  const start = [':', ...'prune', 'enter', answered({ removed: [{ kind: 'terminal', name: 'api:dev' }] })];
  expect(questionOf(onBox(start))).toBe('box/api:dev (exited terminal)');
  expect(onBox([...start, 'n']).requests).toEqual([]);
  expect(onBox([...start, 'y']).requests).toEqual([
    { name: 'prune', host: 'box', input: { confirmed: ['api:dev'] } },
  ]);
});

test('a key that you had bound wins over a new default, whose action stays in the palette', () => {
  const bindings = readBindings({ restart: 'R', kill: 'x', pageDown: 'ctrl+f', send: 'i' });
  const modeAfter = (...keys) =>
    after([listing, 'j', ...keys], undefined, (state) => ({ ...state, ...bindings })).state.mode.kind;
  expect(bindings.notice).toBeNull();
  expect([modeAfter('x'), modeAfter('i'), modeAfter('ctrl+f')]).toEqual(['kill', 'send', 'browse']);
  expect(modeAfter(':', ...'rename', 'enter')).toBe('rename');
});

test('the form offers unattended only for an agent that can run so', () => {
  const offering = (canRunUnattended) =>
    answered({
      terminals: [],
      profiles: [],
      agents: [{ name: 'claude', acceptsPrompt: true, canRunUnattended }],
    });
  const inputOf = (...keys) => after([listing, 'n', ...keys, 'enter']).requests[0].input;
  const choose = ['tab', 'c', 'up', 'up', 'y'];
  expect(inputOf(offering(true), ...choose)).toMatchObject({ target: 'api:claude', unattended: true });
  expect(inputOf(offering(true), ...choose, 'tab', 'tab', 's')).toMatchObject({
    agent: undefined,
    unattended: undefined,
  });
  expect(inputOf(offering(false), ...choose).unattended).toBeUndefined();
});

test('the approval of a host says what it allows', () => {
  const approvals = [
    {
      id: 'a1',
      actor: 'lead',
      terminal: 'api:dev',
      command: '',
      cwd: '/home/me/api',
      destination: 'example.com:443',
    },
  ];
  expect(questionOf(after([{ ...listing, approvals }, '3', 'a'], { columns: 120, rows: 40 }))).toMatch(
    /example\.com:443[^]*Always allows this host and port for lead in ~\/api/,
  );
});

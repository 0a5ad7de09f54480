import { expect, test } from 'vitest';
import { footerLines } from '../../src/ui/views/footer.js';
import { after, lease, listed, pressed, terminal, workspace } from '../support/ui.js';

const inputRequest = { actor: 'lead', prompt: 'Password:', secret: true };
const listing = (more) => listed([workspace('api', [terminal('api:shell', '%1', more)])]);
const asking = listing({ status: 'running', lease: lease('you'), inputRequest });
const pasted = { kind: 'key', key: { name: 'paste', text: 'hunter2' }, gap: 1000 };
const typing = [asking, '3', 's', pasted];

test('a password is not shown, even after its prompt has gone', () => {
  for (const later of [[], [listing()]]) {
    const footer = JSON.stringify(footerLines(after([...typing, ...later]).state));
    expect(footer).toContain('Password for api:shell');
    expect(footer).not.toContain('hunter2');
  }
});

test('a password goes only to a command that still asks for it, and is not kept', () => {
  const { requests, state } = after([...typing, listing(), pressed('enter', 1000)]);
  expect(requests).toMatchObject([{ name: 'reply', input: { text: 'hunter2', secret: true } }]);
  expect(JSON.stringify([state, after([...typing, 'esc']).state])).not.toContain('hunter2');
});

test('an undelivered prompt is removed, or resent and then removed, even if its terminal has closed', () => {
  const undelivered = [{ id: 'q1', terminal: 'api:gone', actor: 'lead', text: 'Fix it', reason: null }];
  const effectsOf = (key) => after([{ ...listing(), undelivered }, 'tab', 'a', pressed(key, 1000)]).effects;
  const request = { name: 'queue.rm', input: { id: 'q1' } };
  const resend = { name: 'send', input: { target: 'api:gone', text: 'Fix it', whenIdle: true } };
  expect(effectsOf('x')).toMatchObject([{ request }]);
  expect(effectsOf('y')).toMatchObject([{ request: resend }]);
  const afterResend = (result) => effectsOf('y')[0].done(result)(after([]).state).effects;
  for (const outcome of ['submitted', 'queued', 'scheduled'])
    expect(afterResend({ outcome })).toMatchObject([{ request }]);
  for (const result of [undefined, { outcome: 'typed' }, { outcome: 'unconfirmed' }])
    expect(afterResend(result)).toEqual([]);
  expect(effectsOf('n')).toEqual([]);
});

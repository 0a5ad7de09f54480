import { expect, test } from 'vitest';
import { underLeads } from '../../src/core/format/leads.js';

test.each([
  ['a c<b d b<a', 'a0 b1 c2 d0'],
  ['a<gone b', 'a0 b0'],
  ['a<b b<a c<c', 'a0 b1 c0'],
])('%s is listed as %s', (given, expected) => {
  const terminals = given.split(' ').map((one) => ({ address: one[0], lead: one.split('<')[1] }));
  expect(underLeads(terminals).map(({ terminal, depth }) => terminal.address + depth)).toEqual(
    expected.split(' '),
  );
});

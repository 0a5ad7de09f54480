import { expect } from 'vitest';
import { fetchSecrets } from '../../src/core/profiles/secrets.js';
import { test } from '../support/world.js';

test.for([
  ['blank lines', 'B=1\n\n  \n\t\nA=abc\n\n', 'abc'],
  ['indented lines', 'B=1\n  # note\n\tA=abc\n', 'abc'],
  ['a trailing comment', 'A=abc\t# note\n', 'abc'],
  ['a commented-out value', 'A=abc\n# A=old\n', 'abc'],
  ['single quotes', "A='a #b $c' # note\n", 'a #b $c'],
  ['double quotes', 'A="a\\nb\nc"\nB=1\n', 'a\nb\nc'],
  ['export, and spaces around the sign', 'export A = a=b\n', 'a=b'],
  ['CRLF', 'B=1\r\n\r\nA=abc\r\nC=2\r\n', 'abc'],
  ['no final newline', 'AA=1\nA=abc', 'abc'],
])('a dotenv file with %s', async ([, text, value], { world }) => {
  world.write('.env', text);
  const layer = {
    name: 'p',
    source: 'user',
    base: world.home,
    env: [['A', { from: 'dotenv', ref: '.env' }]],
  };
  expect((await fetchSecrets({}, { home: world.home, layers: [layer] })).get('A')).toBe(value);
});

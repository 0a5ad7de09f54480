import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkArgv, checkLine } from '../../src/core/profiles/commands/check.js';
import { check, checkNoHang, soup } from './inputs.js';

const pieces = [
  ...[
    'git ',
    'push ',
    'ls ',
    'sudo ',
    'env ',
    'xargs ',
    'eval ',
    'bash -c ',
    'find -exec ',
    'timeout ',
    'a',
    'a=',
    '-',
    '-c ',
    '-S',
  ],
  ...[
    ' ',
    ';',
    '\n',
    '&&',
    '|',
    '$(',
    '(',
    ')',
    '${',
    '{',
    '}',
    ',',
    '[',
    ']',
    '$((',
    '[[ ',
    '<<',
    '<(',
    '`',
    '"',
    "'",
    "$'",
    '\\',
    '#',
    '!',
    '*',
    '/',
  ],
];
const denying = { ask: [], deny: [{ command: 'git push' }] };
const allowing = { ...denying, allow: [{ command: 'ls' }] };
const shell = fc.constantFrom('bash', 'zsh', 'fish', 'sh');

test('nothing that follows a denied command gets it allowed', async () => {
  await check(
    fc.tuple(soup(pieces), shell),
    async ([rest, name]) => {
      expect(await checkLine(`git push; ${rest}`, [denying], name)).not.toEqual([]);
    },
    400,
  );
});

test('an allow list only adds objections, to any line or argv', async () => {
  const judges = fc.oneof(
    fc.tuple(soup(pieces), shell).map(([line, name]) => ({ line, name })),
    fc
      .array(
        soup(pieces, 2).map((word) => word.trim()),
        { maxLength: 6 },
      )
      .map((argv) => ({ argv })),
  );
  await check(
    judges,
    async ({ line, name, argv }) => {
      const objects = async (rules) =>
        (await (argv ? checkArgv(argv, [rules]) : checkLine(line, [rules], name))).length > 0;
      expect((await objects(denying)) && !(await objects(allowing))).toBe(false);
    },
    400,
  );
});

test('any text as a rule stops its own words, or is reported as unreadable', async () => {
  await check(
    soup(pieces, 5).map((rule) => rule.trim()),
    async (rule) => {
      expect(await checkLine(`x ${rule}`, [{ ask: [], deny: [{ command: `x ${rule}` }] }])).not.toEqual([]);
    },
  );
});

test('no long or deep line hangs the judge', async () => {
  await checkNoHang(pieces, (line) => checkLine(line, [allowing]), { count: 15 });
});

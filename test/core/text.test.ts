import fc from 'fast-check';
import { expect, test } from 'vitest';
import { didYouMean } from '../../src/core/format/suggest.js';
import { formatDuration, parseDuration } from '../../src/core/format/duration.js';
import { maskedLine, maskSecrets, withoutSecrets } from '../../src/core/redact.js';
import { keyBytes, parseKeys } from '../../src/core/terminals/input/keys.js';
import { interactiveShell } from '../../src/core/terminals/shell/names.js';
import { lastBytes, printable } from '../../src/core/format/text.js';

test.for([
  ['500ms', 500],
  ['30s', 30_000],
  ['1.5m', 90_000],
  ['1h30m', 5_400_000],
  ['0', 0],
  ['5', null],
  ['-1s', null],
  ['', null],
])('the duration %j is %j', ([text, ms]) => expect(parseDuration(text)).toBe(ms));

test('a duration under an hour reads back as it was written', () => {
  fc.assert(
    fc.property(
      fc.nat(3599),
      (seconds) => void expect(parseDuration(formatDuration(seconds * 1000))).toBe(seconds * 1000),
    ),
  );
});

test.for([
  ['AWS_SECRET_ACCESS_KEY=abc make', 'AWS_SECRET_ACCESS_KEY=*** make'],
  ['export DB_PASS="a b"; run', 'export DB_PASS=***; run'],
  ['set -x API_TOKEN abc', 'set -x API_TOKEN ***'],
  ['tool --password hunter2 --api-key=abc -v', 'tool --password *** --api-key=*** -v'],
  ["curl -H 'Authorization: Bearer abcdef123' -u me:pw x", "curl -H 'Authorization: Bearer ***' -u me:*** x"],
  ['psql postgres://me:p@ss@db/x', 'psql postgres://me:***@db/x'],
  ['mysql -uroot -phunter2 shop', 'mysql -uroot -p*** shop'],
  ['echo ghp_0123456789abcdefghij', 'echo ***'],
  [`curl -d '{"password": "x"}'`, `curl -d '{"password": ***}'`],
  ['git commit --author me -m "pass the tests"', 'git commit --author me -m "pass the tests"'],
  ['PATH=/bin mkdir -p a', 'PATH=/bin mkdir -p a'],
])('%s is kept as %s', ([command, masked]) => expect(maskSecrets(command)).toBe(masked));

test('an argv is masked before it is quoted', () => {
  const line = maskedLine([
    'env',
    "DB_PASSWORD=it's hunter2",
    'sh',
    '-c',
    "export TOKEN='hunter2'; x",
    '--token',
    'hunter2 2',
    '-u',
    'me:hunter2',
  ]);
  expect(line).not.toContain('hunter2');
  expect(line).toContain('; x');
});

test.for([
  ['C-c', '\x03'],
  ['^D', '\x04'],
  ['esc', '\x1b'],
  ['M-b', '\x1bb'],
  ['S-Tab', '\x1b[Z'],
  ['C-Left', '\x1b[1;5D'],
  ['C-M-S-F12', '\x1b[24;8~'],
  ['y', 'y'],
])('the key %s is %j', ([name, bytes]) => expect(keyBytes(parseKeys(name)[0])).toBe(bytes));

test.for(['yes', 'C-', 'C-1', 'S-a', 'C-Enter', 'F13', 'constructor'])('%s is no key', (name) => {
  expect(() => parseKeys(name)).toThrow('is not a key');
});

test.for([
  ['-bash', 'bash'],
  ['/bin/zsh -il', 'zsh'],
  ['bash --rcfile /x', 'bash'],
  ['bash build.sh', null],
  ['sh -ec x', null],
  ['vim', null],
])('%s is the interactive shell %j', ([argv, shell]) =>
  expect(interactiveShell(argv.split(' '))).toBe(shell),
);

test('printable text holds no control character, and a cut falls between characters', () => {
  fc.assert(
    fc.property(
      fc.string({
        unit: fc.oneof(fc.string({ unit: 'binary', maxLength: 1 }), fc.constantFrom('\x1b', '\x9b', '\n')),
      }),
      fc.nat(20),
      (text, size) => {
        expect(printable(text)).not.toMatch(/\p{Cc}/u);
        const end = lastBytes(text, size);
        expect(text.endsWith(end)).toBe(true);
        expect(Buffer.byteLength(end)).toBeLessThanOrEqual(size);
      },
    ),
  );
});

test('a suggestion is a near spelling, or a longer key with the same ending', () => {
  const suggest = (given) => didYouMean(given, ['window_name', 'panes']);
  expect(['pane', 'name', 'other'].map(suggest)).toEqual([
    'Did you mean panes? ',
    'Did you mean window_name? ',
    '',
  ]);
});

test.for([
  ['--api-key hunter2 --approval-mode default', '--approval-mode default'],
  ['--verbose --token=hunter2 -m opus', '--verbose -m opus'],
  ['-c provider.api_key=hunter2 -c model=mock', '-c model=mock'],
  ['--model opus plain', '--model opus plain'],
])('only a secret and its option are left out of %s', ([given, kept]) => {
  expect(withoutSecrets(given.split(' ')).join(' ')).toBe(kept);
});

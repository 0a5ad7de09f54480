import fc from 'fast-check';
import { expect, test } from 'vitest';
import { positionAfter } from '../../src/cli/completion/position.js';
import { createProgram } from '../../src/cli/program.js';
import { splitWords } from '../../src/core/config/hosts.js';
import { formatDuration, parseDuration } from '../../src/core/format/duration.js';
import { validate } from '../../src/core/operations/validate.js';
import { operations } from '../../src/core/operations/table.js';
import { isSecretName, maskedLine, maskSecrets } from '../../src/core/redact.js';
import { keyBytes, parseKeys } from '../../src/core/terminals/input/keys.js';
import { printableLines, shellLine } from '../../src/core/format/text.js';
import { parseTarget } from '../../src/core/workspaces/target.js';
import { answerOf, anyText, check, checkNoHang, expectNoHang, jsonWith, soup } from './inputs.js';

test('a duration is a whole number or nothing, and is shown to within its second unit', async () => {
  const pieces = ['0', '1', '9', '99999999', '.', 'ms', 's', 'm', 'h', 'd', '-', 'e'];
  await check(soup(pieces, 6), (text) => {
    const ms = parseDuration(text);
    expect(ms === null || (Number.isSafeInteger(ms) && ms >= 0)).toBe(true);
  });
  await check(fc.nat(), (ms) => {
    expect(Math.abs(parseDuration(formatDuration(ms)) - ms)).toBeLessThanOrEqual(1000 + ms / 24);
  });
  await checkNoHang(pieces, parseDuration);
});

test('a target has no empty name, and loses nothing', async () => {
  await check(soup([':', '%', '7', 'api'], 4), async (text) => {
    const target = await answerOf(() => parseTarget(text), 'bad_input');
    if (!target) return;
    expect(Object.values(target)).not.toContain('');
    const { paneId, workspace, terminal } = target;
    expect(paneId ?? (terminal ? `${workspace ?? ''}:${terminal}` : workspace)).toBe(text);
  });
});

test('a key that is accepted means the same under the name that tmux gets', async () => {
  const pieces = [
    'C-',
    'M-',
    'S-',
    'c-',
    '^',
    '-',
    'a',
    'Z',
    '@',
    'Tab',
    'btab',
    'Up',
    'F5',
    'Space',
    ' ',
    'K',
    'ſ-',
  ];
  await check(
    soup(pieces, 4),
    async (text) => {
      const names = await answerOf(() => parseKeys(text), 'bad_input');
      if (!names) return;
      expect(names.join('')).not.toMatch(/[\p{C}\s]/u);
      expect(parseKeys(names.join(' '))).toEqual(names);
      expect(names.map((name) => keyBytes(name))).toEqual(
        (text.match(/\S+/g) ?? []).map((word) => keyBytes(word)),
      );
    },
    1000,
  );
  await checkNoHang(pieces, parseKeys);
});

test('words that were quoted for a shell are split into the same words', async () => {
  await check(fc.array(anyText), (words) => expect(splitWords(shellLine(words))).toEqual(words));
  await checkNoHang(["'", '"', '\\', ' ', 'a'], splitWords, { count: 30 });
});

test('completion awaits a value only after a flag that takes one', async () => {
  const program = createProgram();
  const known = fc.constantFrom(...'lease take send help -- --as --json --keys -d api'.split(' '));
  await check(fc.array(fc.oneof(known, known, anyText)), (words) => {
    const { pending } = positionAfter(program, words);
    expect(pending?.long).toBeOneOf([undefined, ...(/^--(as|keys)$/.exec(words.at(-1)) ?? []).slice(0, 1)]);
  });
});

test("any JSON is an operation's input, or is refused as bad", async () => {
  const attempts = fc
    .constantFrom(...Object.entries(operations))
    .chain(([name, operation]) =>
      fc.tuple(
        fc.constant(name),
        fc.oneof(jsonWith(['target', ...Object.keys(operation.parameters)], ['api', '5s']), fc.jsonValue()),
      ),
    );
  await check(
    attempts,
    async ([name, given]) => {
      const input = await answerOf(() => validate(name, operations[name], given), 'bad_input');
      if (input) expect(validate(name, operations[name], input)).toEqual(input);
    },
    600,
  );
});

test('a named secret is masked wherever it stands in a line', async () => {
  const pieces = [
    'set',
    ' ',
    '-',
    '-x',
    '--',
    'token',
    'KEY',
    '=',
    ':',
    '://',
    '@',
    '-u',
    ' -p',
    'mysql',
    'sshpass',
    'bearer',
    'eyJ',
    '"',
    "'",
    'a',
    '-----BEGIN ',
    'PRIVATE KEY-----',
  ];
  const around = soup(
    pieces.filter((piece) => !/["']/.test(piece)),
    5,
  ).filter((text) => !/["']/.test(text));
  const forms = fc.constantFrom('API_TOKEN=hunter2', 'x --password hunter2', 'x a://me:hunter2@b');
  await check(fc.tuple(around, forms, around), ([before, secret, after]) => {
    expect(maskSecrets(`${before}; ${secret}; ${after}`)).not.toContain('hunter2');
  });
  await checkNoHang(pieces, (text) => [maskedLine([text]), isSecretName(text)], { count: 20 });
});

test('text for the screen keeps only line ends and tabs of the control characters', async () => {
  await check(anyText, (text) => expect(printableLines(text)).not.toMatch(/(?![\n\t])[\p{Cc}\u2028\u202e]/u));
});

test.for([[{ toString: '' }], [[true]]])('%j is not true or false', ([exact]) => {
  expect(() => validate('open', operations.open, { exact })).toThrow('must be true or false');
});

test('a chain of flags that each end in "set" is masked in one pass', () =>
  expectNoHang(() => maskSecrets(' -set'.repeat(100_000))));

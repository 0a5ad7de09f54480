import fc from 'fast-check';
import { expect, test } from 'vitest';
import { projectFile } from '../../src/core/config/schema.js';
import { decodeUserText } from '../../src/core/config/user-text.js';
import { readYaml } from '../../src/core/config/yaml-reader.js';
import { failureOf } from '../support/world.js';

const read = (content) => readYaml('f.yaml', decodeUserText(Buffer.from(content), 'f.yaml'), projectFile);

const sample = `# terminals
x-base: &base { shared: yes }
terminals:
  __proto__:
    <<: *base
    command: node # the runtime
    args: [1.10, 007, no, é]
    env: { CI: true, EMPTY: '' }
  bare:
`;

const saved = {
  plain: sample,
  'with a BOM and CRLF': `\ufeff${sample.replaceAll('\n', '\r\n')}`,
  'as UTF-16LE': Buffer.from(`\ufeff${sample}`, 'utf16le'),
  'as UTF-16BE': Buffer.from(`\ufeff${sample}`, 'utf16le').swap16(),
};

test.for(Object.keys(saved))('a file saved %s reads as it is meant', async (form) => {
  const { terminals } = await read(saved[form]);
  expect([...terminals]).toEqual([
    [
      '__proto__',
      {
        shared: true,
        command: 'node',
        args: ['1.10', '007', 'no', 'é'],
        env: new Map([
          ['CI', 'true'],
          ['EMPTY', ''],
        ]),
      },
    ],
    ['bare', {}],
  ]);
});

test.for(['', '# nothing\n', '---\n', 'terminals:\n'])('%j declares nothing', async (content) => {
  expect(await read(content)).toEqual({});
});

test.for([
  [
    'terminals:\n  a:\n    comand: x\n',
    'f.yaml:3: terminals.a.comand is not a known key.',
    'Did you mean command?',
  ],
  ['terminals:\n  a:\n    shared: perhaps\n', 'f.yaml:3: terminals.a.shared must be true or false.', ''],
  ['terminals:\n  a:\n    shared:\u00a0yes\n', 'f.yaml:2:', 'non-breaking spaces'],
  ['terminals:\n---\nprofiles:\n', 'f.yaml:2: the file has a second document', ''],
  ['\nterminals: [a]\n', 'f.yaml:2: terminals must be a mapping', ''],
  [
    'worktree:\n  copy:\n    - *.pem\n',
    'f.yaml:3: *.pem names no anchor. If it is text, put it in quotes.',
    '',
  ],
  ['terminals:\n  a: {}\n  a: {}\n', 'f.yaml:3: Map keys must be unique', ''],
  ['terminals:\n  a:\n    env: { A=B: c }\n', "f.yaml:3: terminals.a.env.A=B must be a variable's name", ''],
])('the mistake in %j is located', async ([content, message, hint]) => {
  expect(await failureOf(read(content))).toMatchObject({
    code: 'config_invalid',
    message: expect.stringContaining(message),
    hint: expect.stringContaining(hint),
  });
});

test.for([
  ['Latin-1', Buffer.from('name: api\n# café', 'latin1'), 2],
  ['UTF-16 without a byte order mark', Buffer.from('name: api', 'utf16le'), 1],
  ['UTF-32', Buffer.from([0xff, 0xfe, 0, 0, 0x61, 0, 0, 0]), 1],
])('a file in %s is refused, with the line and the remedy', ([, bytes, line]) => {
  expect(() => decodeUserText(bytes, 'f.yaml')).toThrow(
    expect.objectContaining({
      code: 'config_invalid',
      hint: 'Save it as UTF-8.',
      details: { file: 'f.yaml', line },
    }),
  );
});

test('alias bombs and deep nesting are too large', async () => {
  const bomb = Array.from(
    { length: 9 },
    (_, level) => `x-${level + 1}: &a${level + 1} [${Array(9).fill(`*a${level}`)}]`,
  );
  for (const content of [`x-0: &a0 [x]\n${bomb.join('\n')}`, '['.repeat(100_000), '- '.repeat(100_000)]) {
    expect((await failureOf(read(content))).code).toBe('too_large');
  }
});

test.for([
  [
    'merges',
    `x-0: &a0 { k: v }\n${Array.from({ length: 30 }, (_, at) => `x-${at + 1}: &a${at + 1} { <<: [*a${at}, *a${at}] }`).join('\n')}`,
  ],
  ['an alias of itself', 'x-a: &a { <<: *a }'],
  ['a long text, aliased', `x-a: &a ${'x'.repeat(100_000)}\nx-b: [${'*a,'.repeat(100)}]`],
  ['brackets among quoted ones', '["]",'.repeat(5000)],
  ['keys on one line', 'a: '.repeat(5000)],
  [
    'inherited commands',
    `windows: [{ shell_command_before: [${'a,'.repeat(2000)}], panes: [${'ls,'.repeat(256)}] }]`,
  ],
])('a small file that grows by %s is too large', async ([, content]) => {
  expect((await failureOf(read(content))).code).toBe('too_large');
});

test('brackets in text are no nesting, and many keys are no burden', async () => {
  const keys = Array.from({ length: 20_000 }, (_, index) => `x-${index}:\n`).join('');
  expect(await read(`x-a: "${'['.repeat(200)}"\n${keys}`)).toEqual({});
});

test('any text is read, or refused in our words', async () => {
  const pieces = fc.constantFrom(
    'terminals:',
    'profiles:',
    'a:',
    'env:',
    'args:',
    '\n',
    '  ',
    ' ',
    '- ',
    '[',
    ']',
    '{',
    '}',
    '&x',
    '*x',
    '<<:',
    '"',
    '? ',
    '!!int',
    '1',
  );
  await fc.assert(
    fc.asyncProperty(fc.array(pieces, { maxLength: 20 }), async (parts) => {
      expect(
        await read(parts.join('')).then(
          () => 'config_invalid',
          ({ code }) => code,
        ),
      ).toBe('config_invalid');
    }),
    { numRuns: 500 },
  );
});

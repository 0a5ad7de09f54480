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
  'as UTF-16BE without a BOM': Buffer.from(sample, 'utf16le').swap16(),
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
  ['\nterminals: [a]\n', 'f.yaml:2: terminals must be a mapping', ''],
  ['terminals:\n  a: {}\n  a: {}\n', 'f.yaml:3: Map keys must be unique', ''],
  ['terminals:\n  a:\n    env: { A=B: c }\n', "f.yaml:3: terminals.a.env.A=B must be a variable's name", ''],
])('the mistake in %j is located', async ([content, message, hint]) => {
  expect(await failureOf(read(content))).toMatchObject({
    code: 'config_invalid',
    message: expect.stringContaining(message),
    hint: expect.stringContaining(hint),
  });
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

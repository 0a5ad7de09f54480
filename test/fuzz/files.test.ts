import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect } from 'vitest';
import { readHosts } from '../../src/core/config/hosts.js';
import { actionNames } from '../../src/core/config/key-table.js';
import { readKeymap } from '../../src/core/config/keymap.js';
import { commandsToTrust } from '../../src/core/config/layout/layout.js';
import { tmuxinatorFile } from '../../src/core/config/layout/tmuxinator.js';
import { tmuxpFile } from '../../src/core/config/layout/tmuxp.js';
import { preferenceTable, readPreferences } from '../../src/core/config/preferences.js';
import { projectFile, userFile } from '../../src/core/config/schema.js';
import { decodeUserText } from '../../src/core/config/user-text.js';
import { readYaml } from '../../src/core/config/yaml-reader.js';
import { parseAnswer } from '../../src/core/profiles/policy.js';
import { fetchSecrets } from '../../src/core/profiles/secrets.js';
import { checkoutOf } from '../../src/core/workspaces/checkout.js';
import { parseWorktrees } from '../../src/core/worktrees/repository.js';
import { project, test } from '../support/world.js';
import { answerOf, anyText, check, checkNoHang, expectNoHang, jsonWith, mutated, soup } from './inputs.js';

const read = (text, reader) =>
  answerOf(() => readYaml('f.yaml', text, reader), 'config_invalid', 'too_large');
const fixture = (name) => readFileSync(`${project}/test/fixtures/layouts/${name}`, 'utf8');

const yamlPieces = [
  'a: ',
  'x-a: ',
  '\n',
  '  ',
  '- ',
  '? ',
  ': ',
  '[',
  ']',
  '{',
  '}',
  ',',
  '&x ',
  '*x ',
  '<<: ',
  '"',
  '"]"',
  '|',
  '#',
  '~',
  '---\n',
  '!!binary ',
  '!!set ',
  '!!omap ',
  '%YAML 1.1\n',
];

const formats = {
  'project file': [
    projectFile,
    `windows: [{ window_name: w, panes: [{ name: p, shell_command: [ls] }] }]
terminals:
  a: &x { command: c, args: [b], env: { A: b }, shared: true }
profiles:
  p:
    mounts: { v: read }
    paths: { hide: [s, { path: p, reason: r }] }
    env: { T: { from: dotenv, ref: .env } }
    commands: { allow: [ls], deny: [{ command: rm }] }
    limits: { timeout: 10m, max_lines: 2 }
`,
  ],
  "user's file": [
    userFile,
    `agents:
  a:
    process: [p]
    status: [{ status: idle, match: '^> (a|b)', lines: 2, unless: { match: x } }]
    input_box: { top: '^-', bottom: '^=', placeholder: 'a+' }
`,
  ],
  'tmuxp file': [tmuxpFile, fixture('tmuxp.yaml')],
  'tmuxinator file': [tmuxinatorFile, fixture('tmuxinator.yml')],
};

test.for(Object.keys(formats))('a damaged %s is read, or refused in our words', async (format) => {
  const [reader, sample] = formats[format];
  expect(await read(sample, reader)).toBeDefined();
  const keys = sample.match(/\w+(?=:)/g);
  const texts = fc.oneof(
    mutated(fc.constant(sample), soup(yamlPieces, 3)),
    jsonWith(keys, ['true', '3']).map((value) => JSON.stringify(value)),
  );
  await check(
    texts,
    async (text) => {
      const file = await read(text, reader);
      const layout = file?.format ? file : file?.windows;
      if (!layout) return;
      const typed = layout.windows.flatMap(({ panes }) => panes).flatMap(({ commands }) => commands);
      expect(typed.map(({ text }) => text).join('')).not.toMatch(/(?![\n\t])\p{Cc}/u);
      // The user trusts what they are shown.
      const shown = commandsToTrust(layout).join('\n');
      for (const { text } of typed) expect(shown).toContain(text.trim());
    },
    100,
  );
});

test('no repeat of YAML syntax hangs the reader or exhausts the stack', async () => {
  await checkNoHang(yamlPieces, (text) => read(text, projectFile), { length: 40_000 });
  const inCommand = (text) =>
    read(JSON.stringify({ windows: [{ panes: [{ shell_command: text, sleep_after: text }] }] }), tmuxpFile);
  await checkNoHang(['\n', '1', '.', ' ', 'x'], inCommand);
});

test('a value comes back as it was written', async () => {
  await check(
    anyText.filter((text) => !text.includes('\0')),
    async (value) => {
      const { terminals } = await read(JSON.stringify({ terminals: { a: { args: [value] } } }), projectFile);
      expect(terminals.get('a').args).toEqual([value]);
    },
  );
});

test('bytes are text without carriage returns, in whichever encoding', async () => {
  await check(fc.uint8Array(), async (bytes) => {
    expect((await answerOf(() => decodeUserText(bytes, 'f'), 'config_invalid')) ?? '').not.toContain('\r');
  });
  await check(
    fc.string({ unit: 'grapheme' }).filter((text) => !text.includes('\ufffd')),
    (text) => {
      for (const encoding of ['utf8', 'utf16le'] as const)
        expect(decodeUserText(Buffer.from(`\ufeff${text}`, encoding), 'f')).toBe(text);
    },
  );
});

test('preferences and hosts have their types, or are refused', async ({ world }) => {
  const paths = { config: world.home };
  const stored = jsonWith(
    [...Object.keys(preferenceTable), 'hosts', 'hosts', 'via', 'lmx', 'destination'],
    ['5m', 'G'],
  );
  const files = fc
    .oneof(
      stored,
      stored.map((hosts) => ({ hosts })),
    )
    .map((value) => JSON.stringify(value));
  await check(fc.oneof(files, mutated(files, anyText)), async (text) => {
    world.write('config.json', text);
    const preferences = await answerOf(() => readPreferences(paths), 'config_invalid');
    const { keys, ...others } = preferences ?? {};
    for (const [name, value] of Object.entries(others))
      expect(typeof value).toBe(typeof preferenceTable[name].fallback);
    expect(Object.keys(readKeymap(keys).keymap)).toEqual(actionNames);
    for (const { destination, via = [], lmx = [] } of (await answerOf(
      () => readHosts(paths),
      'config_invalid',
    )) ?? [])
      for (const word of [destination, ...via, ...lmx]) expect(word).toMatch(/^[^\0]+$/);
  });
});

test('whatever the keys preference holds, no key has two actions', async () => {
  const written = jsonWith(actionNames, ['none', 'j', 'S', 'C-x', 'ctrl+c', 'Enter', 'f5', ' ']);
  await check(written, (preference) => {
    const keys = Object.values(readKeymap(JSON.parse(JSON.stringify(preference))).keymap).flat();
    expect(keys).toEqual([...new Set(keys)]);
  });
});

test('a dotenv file gives a value that a process can have, and no failure quotes it', async ({ world }) => {
  const layer = {
    name: 'p',
    source: 'user',
    base: world.home,
    env: [['A', { from: 'dotenv', ref: '.env' }]],
  };
  const fetch = (text) => {
    world.write('.env', text);
    return fetchSecrets({}, { home: world.home, layers: [layer] });
  };
  const pieces = ['A', '=', 'A=', 'export ', '"', "'", '`', '#', '\n', ' ', 'hunter2'];
  await check(soup(pieces), async (text) => {
    await fetch(text).then(
      (values) => expect(values.get('A')).not.toContain('\0'),
      ({ code, message, hint }) => {
        expect(code).toMatch(/launch_failed|config_invalid/);
        expect(message + hint).not.toContain('hunter2');
      },
    );
  });
  await checkNoHang(pieces, fetch);
});

test("a policy script's answer allows only where it says so", async () => {
  const answers = jsonWith(['verdict', 'reason'], ['allow', 'deny']).map((value) => JSON.stringify(value));
  await check(fc.oneof(answers, mutated(answers, anyText), anyText), (text) => {
    const { verdict, reason = '' } = parseAnswer(text) ?? { verdict: 'deny' };
    expect(verdict === 'allow' && text.trim() !== '' && !text.includes('allow')).toBe(false);
    expect(reason).toBeTypeOf('string');
  });
});

test("git's list of worktrees comes back whatever the paths are", async () => {
  const name = anyText.filter((text) => text !== '' && !text.includes('\0'));
  const worktree = fc.record({
    path: name,
    branch: fc.option(name, { nil: undefined }),
    isLocked: fc.boolean(),
  });
  await check(fc.array(worktree), (worktrees) => {
    const entries = worktrees.map(({ path, branch, isLocked }) =>
      [
        `worktree ${path}`,
        'HEAD 0',
        branch ? `branch refs/heads/${branch}` : 'detached',
        ...(isLocked ? ['locked'] : []),
        '',
        '',
      ].join('\0'),
    );
    expect(parseWorktrees(entries.join(''), '\0')).toMatchObject(worktrees);
  });
});

test("whatever git's files hold, a checkout has a branch of one line or is none", async ({ world }) => {
  const content = soup(['gitdir: ', 'ref: refs/heads/', '../git', '..', '/', 'main'], 4);
  const [link, ...others] = ['work/.git', 'git/HEAD', 'git/gitdir', 'git/commondir'].map((path) =>
    world.write(path),
  );
  await check(
    fc.tuple(fc.oneof(fc.constant('gitdir: ../git'), content), content, content, content),
    (contents) => {
      [link, ...others].forEach((path, index) => writeFileSync(path, contents[index]));
      expect(checkoutOf(world.path('work'))?.branch ?? '').not.toContain('\n');
    },
    100,
  );
});

test.for([
  ['shell_command', '\n'],
  ['sleep_after', '1'],
])('a %s with a long run of %j is read in one pass', ([key, unit]) => {
  const pane = { [key]: `${unit.repeat(200_000)}x` };
  return expectNoHang(() => read(JSON.stringify({ windows: [{ panes: [pane] }] }), tmuxpFile));
});

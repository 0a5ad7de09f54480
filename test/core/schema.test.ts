// The schema that editors get must agree with what leasemux itself reads.
import { readdirSync, readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { projectSchema } from '../../scripts/reference/schema.js';
import { projectFile } from '../../src/core/config/schema.js';
import { readYaml } from '../../src/core/config/yaml-reader.js';
import { project } from '../support/world.js';

const fitsSchema = new Ajv({ allowUnionTypes: true }).compile(projectSchema);
const verdicts = async (text) => ({
  editor: fitsSchema(parse(text, { merge: true })),
  leasemux: await readYaml('file', text, projectFile).then(
    () => true,
    () => false,
  ),
});

const inDocs = readdirSync(`${project}/docs`)
  .filter((name) => name.endsWith('.md'))
  .flatMap((name) => [...readFileSync(`${project}/docs/${name}`, 'utf8').matchAll(/```yaml\n([^`]*)```/g)])
  .map(([, text]) => text)
  .filter((text) => !/^agents:/m.test(text));

test.for([
  ...inDocs,
  '',
  'windows: [{ panes: [ls, null, [a, b], { shell_command: [{ cmd: c, enter: false }] }] }, { not_ours: 1 }]',
  'x-base: &base { command: 8080 }\nterminals: { a: { <<: *base, shared: yes, args: one }, b: }',
  'profiles: { p: { paths: { hide: [a, { path: b, reason: c }] }, env: { A: 1, B: { from: env } } } }',
])('both take %j', async (text) => {
  expect(await verdicts(text)).toEqual({ editor: true, leasemux: true });
});

test.for([
  'terminal: {}',
  'terminals: { a: { comand: ls } }',
  'terminals: { a: { shared: perhaps } }',
  'profiles: { p: { sandbox: tight } }',
  'profiles: { p: { mounts: { a: execute } } }',
  'worktree: { copy: [{ a: b }] }',
  'windows: [{ panes: [{ focus: [] }] }]',
])('both refuse %j', async (text) => {
  expect(await verdicts(text)).toEqual({ editor: false, leasemux: false });
});

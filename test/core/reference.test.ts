import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program.js';
import { project } from '../support/world.js';

test('docs/reference.md and schema.json are up to date', () => {
  const { status, stderr } = spawnSync(process.execPath, [`${project}/scripts/generate.js`, '--check'], {
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);
});

test('every link in the docs leads to a file and a heading that exist', () => {
  const prose = (path) => readFileSync(path, 'utf8').replace(/^```[^]*?^```/gm, '');
  const anchorsOf = (path) =>
    Array.from(prose(path).matchAll(/^#+ (.*)/gm), ([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const pages = [
    'README.md',
    'CONTRIBUTING.md',
    ...readdirSync(`${project}/docs`).map((name) => `docs/${name}`),
  ]
    .filter((name) => name.endsWith('.md'))
    .map((name) => resolve(project, name));
  const broken = pages.flatMap((page) =>
    Array.from(prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g))
      .filter(([, file, anchor]) => {
        const path = file ? resolve(dirname(page), file) : page;
        return !existsSync(path) || (anchor !== '' && !anchorsOf(path).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('the help of every command has an example', () => {
  const all = (parent) =>
    parent.commands.filter((one) => one.description()).flatMap((one) => [one, ...all(one)]);
  for (const command of all(createProgram())) {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help).toMatch(new RegExp(`Examples?:\\n.*lmx.* ${command.name()}\\b`));
  }
});

import { relative } from 'node:path';
import { expect } from 'vitest';
import { readLayoutFile } from '../../src/core/config/layout/file.js';
import { commandsToTrust } from '../../src/core/config/layout/layout.js';
import { findNamedProject, namedProjects } from '../../src/core/config/layout/named-projects.js';
import { pathsFrom } from '../../src/core/system/environment.js';
import { failureOf, test } from '../support/world.js';

test('a name finds the file that its tool would use', ({ world }) => {
  const files = `chosen/a.yml xdg/tmuxinator/a.yml xdg/tmuxinator/b.yaml .tmuxinator/b.yml .tmuxinator/work/c.yml
    .tmuxinator/work/b.yml .tmuxinator/.git/d.yml .tmuxinator/e.json p/f.json xdg/tmuxp/f.yaml xdg/tmuxp/g.json
    xdg/tmuxp/g.yml .tmuxp/h.v2.yaml .tmuxp/work/i.yaml .tmuxp/both.yaml .tmuxinator/both.yml`;
  for (const file of files.split(/\s+/)) world.write(file);
  const env = {
    HOME: world.home,
    XDG_CONFIG_HOME: world.path('xdg'),
    TMUXINATOR_CONFIG: 'chosen',
    TMUXP_CONFIGDIR: '~/p',
  };
  const projects = namedProjects({ env, cwd: world.home, paths: pathsFrom(env) });
  const expected = {
    a: 'chosen/a.yml',
    b: 'xdg/tmuxinator/b.yaml',
    'work/b': '.tmuxinator/work/b.yml',
    c: '.tmuxinator/work/c.yml',
    d: undefined,
    e: undefined,
    f: 'p/f.json',
    g: 'xdg/tmuxp/g.yml',
    'h.v2': '.tmuxp/h.v2.yaml',
    i: undefined,
  };
  for (const [name, file] of Object.entries(expected)) {
    const project = findNamedProject(projects, name);
    expect(project && relative(world.home, project.path), name).toBe(file);
  }
  expect(() => findNamedProject(projects, 'both')).toThrow('Both tmuxinator and tmuxp');
});

const odd = `it's "a": b # [c] $& <%= ENV["A"] %>\n  - other: rm`;
const read = (world, value) =>
  readLayoutFile(
    world.write('.tmuxinator.yml', `# <%= ENV.fetch("UNSET") %>\nwindows:\n  - one: ${value}\n`),
    {
      A: 'a',
      EMPTY: '',
      ODD: odd,
    },
  );

test.for([
  ['<%= ENV["A"] %>/<%=ENV[\'A\']%>1', 'a/a1'],
  ['x<%= ENV["UNSET"] %><%= ENV["constructor"] %>', 'x'],
  ['<%= ENV["UNSET"] || "b c" %>', 'b c'],
  ['x<%= ENV["EMPTY"] || "b" %>', 'x'],
  ['<%= ENV.fetch("A") %>', 'a'],
  ['<%= ENV.fetch("UNSET", 3000) %>', '3000'],
  ["<%= ENV.fetch 'UNSET', '\"b\": #c' %>", '"b": #c'],
  ['<%= ENV.fetch("UNSET") { "b" } %>', 'b'],
  ['<%= ENV["ODD"] %>', odd],
  ['"<%= ENV["ODD"] %>"', odd],
  ["['<%= ENV['ODD'] %>']", odd],
])('ERB: %s', async ([value, text], { world }) => {
  const { layout } = await read(world, value);
  expect(layout.windows).toMatchObject([{ name: 'one', panes: [{ commands: [{ text }] }] }]);
});

test('a trust prompt shows the tag, and not its value', async ({ world }) => {
  const { layout } = await read(world, 'login <%= ENV["A"] %>');
  expect(commandsToTrust(layout)).toEqual(['window one: login <%= ENV["A"] %>']);
});

test.for([
  ['<%= ENV.fetch("UNSET") %>', 'UNSET is not set'],
  ['<%= ENV["A"].upcase %>', 'Ruby'],
  ['<%= ENV["A"] %> <%= @args[0] %>', 'Ruby'],
  ['<%= ENV.fetch("A", "#{`id`}") %>', 'Ruby'],
  ['<%= ENV["A"] || ENV["B"] %>', 'Ruby'],
  ['<% ENV["A"] %>', 'Ruby'],
])('ERB is refused: %s', async ([value, problem], { world }) => {
  expect(await failureOf(read(world, value))).toMatchObject({
    message: expect.stringContaining(problem),
    details: { line: 3 },
  });
});

// Projects in tmuxinator's and tmuxp's own folders.
import { expect } from 'vitest';
import { workspaceKey } from '../../src/core/workspaces/identity.js';
import { connectAgent } from '../support/mcp.js';
import { codeOf, failureOf, test } from '../support/world.js';

const projectFile = (name) =>
  `name: ${name}\nroot: ~/site\nwindows:\n  - main: echo ${name} >>~/ran-${name}\n  - ${name}:\n`;

function writeProjects(world) {
  world.dir('site');
  world.write('.tmuxinator/broken.yml', 'windows: [');
  for (const name of ['mail', 'blog']) world.write(`.tmuxinator/${name}.yml`, projectFile(name));
}

const runs = (world, name) => expect.poll(() => world.readFile(`ran-${name}`).split('\n').length - 1);

test('two projects in one root are opened, repaired, restored and killed separately', async ({ world }) => {
  writeProjects(world);
  const inSite = { cwd: world.path('site') };
  const mail = (await world.lmx('open', 'mail')).workspace;
  expect(await world.lmx('open', 'site')).toMatchObject({ outcome: 'reopened', workspace: { name: 'mail' } });
  const blog = (await world.lmx('open', '--layout', 'blog')).workspace;
  expect([blog.name, blog.root]).toEqual(['blog', mail.root]);
  await runs(world, 'mail').toBe(1);
  await runs(world, 'blog').toBe(1);

  expect(await codeOf(world.lmx('send', ':main', 'true', inSite))).toBe('ambiguous_target');
  expect(await codeOf(world.lmx('open', '--repair', inSite))).toBe('ambiguous_target');
  const inBlog = { ...inSite, env: { TMUX: `${world.socket},1,0`, TMUX_PANE: blog.terminals[1].paneId } };
  expect((await world.lmx('ls', ':main', inBlog)).workspaces[0].name).toBe('blog');

  await world.lmx('kill', 'blog:main', '--yes');
  await world.lmx('open', '--repair', inBlog);
  await runs(world, 'blog').toBe(2);

  await world.lmx('save');
  await world.killServer();
  expect(await world.lmx('open', '--workspace', 'mail')).toMatchObject({ outcome: 'restored', warnings: [] });
  expect(await world.sessions()).toEqual(['mail']);
  expect((await world.lmx('restore')).workspaces).toMatchObject([{ key: blog.key }]);
  await runs(world, 'mail').toBe(2);
  await runs(world, 'blog').toBe(3);

  await world.lmx('kill', 'mail', '--yes');
  expect((await world.lmx('ls')).workspaces).toMatchObject([{ name: 'blog', running: true }]);
});

test("a project that was opened under its root's key keeps it", async ({ world }) => {
  world.dir('site');
  // Outside the tools' folders a file gets its root's key, as every file did in the first release.
  const env = { TMUXINATOR_CONFIG: world.path('projects') };
  await world.lmx('open', '--layout', world.write('projects/mail.yml', projectFile('mail')));
  const workspace = { name: 'mail', key: workspaceKey(world.path('site')) };
  expect(await world.lmx('open', 'mail', { env })).toMatchObject({ outcome: 'reopened', workspace });
  await world.killServer();
  const restored = await world.lmx('open', 'mail', { env });
  expect(restored).toMatchObject({ outcome: 'restored', workspace });
  expect(restored.workspace.terminals).toHaveLength(2);
});

test("an agent runs none of a project's commands, and reaches only its own workspace", async ({ world }) => {
  writeProjects(world);
  expect(await codeOf(world.as('bot')('open', 'mail'))).toBe('config_untrusted');
  await world.lmx('open', 'mail');
  const { terminals } = (await world.lmx('open', 'blog')).workspace;
  const env = { TMUX: `${world.socket},1,0`, TMUX_PANE: terminals[1].paneId };
  const agent = await connectAgent(world, ['--scope', 'workspace'], { cwd: world.path('site'), env });
  await agent.call('read', { address: 'blog:main' });
  expect(await failureOf(agent.call('read', { address: 'mail:main' }))).toMatchObject({
    code: 'not_allowed',
  });
  await agent.launch();
  expect((await world.lmx('ls', 'blog')).workspaces[0].terminals).toHaveLength(3);

  await runs(world, 'mail').toBe(1);
  await world.killServer();
  const { warnings } = await world.as('bot')('open', 'mail');
  expect(warnings).toEqual([expect.stringContaining('No declared command was run')]);
});

test('projects are suggested, completed and offered in the picker', async ({ world }) => {
  writeProjects(world);
  expect((await failureOf(world.lmx('open', 'blgo'))).hint).toContain('Did you mean blog?');
  expect((await world.lmx('open', 'site')).warnings).toEqual([
    expect.stringContaining('lmx open --layout blog'),
    expect.stringContaining('lmx open --layout mail'),
  ]);
  expect((await world.cli(['complete', '--', 'open', 'ma'])).stdout).toBe('mail\ttmuxinator\n/directories\n');

  const tui = await world.openTui();
  tui.press('o');
  await tui.sees(/mail +tmuxinator/);
  tui.press('mail');
  await tui.stopsSeeing('blog');
  tui.press('Enter');
  await expect.poll(world.sessions).toEqual(['mail', 'site']);
});

test('a project without a root is reopened from any directory', async ({ world }) => {
  world.write('.tmuxp/notes.json', '{"session_name": "notes", "windows": [{"window_name": "one"}]}');
  const { workspace } = await world.lmx('open', 'notes', { cwd: world.dir('a') });
  expect(await world.lmx('open', 'notes', { cwd: world.dir('b') })).toMatchObject({
    outcome: 'reopened',
    workspace: { key: workspace.key, root: world.path('a') },
  });
});

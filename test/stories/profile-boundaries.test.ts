import { existsSync, symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { connectAgent } from '../support/mcp.js';
import { codeOf, failureOf, test, testWith } from '../support/world.js';

const sandboxed = testWith('bwrap');

function trustProject(world, content) {
  world.write('api/.leasemux.yaml', content);
  return world.lmx('trust', 'api');
}

sandboxed('patterns hide and show what matches at each launch', async ({ world }) => {
  const hidden = [
    'a.pem',
    '.env',
    'web/.env.local',
    'app/[id]/page',
    'docs/private',
    'vault/key',
    'elsewhere',
  ];
  const shown = ['web/b.pem', 'web/.env.example', 'docs/one.md', 'plain'];
  for (const name of [...hidden, ...shown]) world.write(`api/${name}`, `${name}\n`);
  symlinkSync('elsewhere', world.path('api/link.pem'));
  symlinkSync('../vault/key', world.path('api/docs/link.md'));
  symlinkSync('../vault/key', world.path('api/web/link.example'));
  await trustProject(
    world,
    `profiles:
  boxed:
    sandbox: workspace-write
    paths:
      hide: ['*.pem', '**/.env*', 'app/[id]', docs, 'vault/**']
      show: ['**/*.example', 'docs/*.md']
  narrow: { paths: { hide: '**/*.example' } }
`,
  );
  await world.open();
  const readable = async (target, names, ...flags) => {
    if (flags.length > 0) await world.lmx('launch', target, ...flags);
    const { output } = await world.lmx('run', target, `cat '${names.join("' '")}' 2>/dev/null; true`);
    return output.split('\n').filter(Boolean);
  };
  expect(await readable('api:shell', [...hidden, ...shown])).toEqual([...hidden, ...shown]);
  expect(await readable('api:one', [...hidden, ...shown], '--profile', 'boxed')).toEqual(shown);

  world.write('api/later.pem', 'later\n');
  expect(await readable('api:one', ['later.pem'])).toEqual(['later']);
  await world.lmx('fork', 'api:one', 'two');
  expect(await readable('api:two', ['later.pem', 'plain'])).toEqual(['plain']);

  // What one profile shows, another still hides.
  await world.lmx('config', 'set', 'agent_profile', 'narrow', { cwd: world.path('api') });
  await world.as('bot')('launch', 'api:three', '--profile', 'boxed');
  expect(await readable('api:three', shown)).toEqual(shown.filter((name) => !name.endsWith('.example')));
  expect(await codeOf(world.as('bot')('run', 'api:one', 'true'))).toBe('not_allowed');
  expect(await world.as('bot')('run', 'api:three', 'true')).toMatchObject({ exitCode: 0 });
});

sandboxed('a launched shell cannot commit the deletion of a hidden file', async ({ world }) => {
  await world.git('api', 'init', '-q');
  world.write('api/secrets/key', 'made up');
  await trustProject(world, 'profiles: { boxed: { sandbox: workspace-write, paths: { hide: secrets } } }');
  await world.git('api', 'add', '.');
  await world.git('api', 'commit', '-qm', 'first');
  await world.open();
  await world.lmx('launch', 'api:box', '--profile', 'boxed');
  const remove =
    'git rm -q --cached --ignore-unmatch secrets/key; git -c user.name=a -c user.email=a@example.com commit -qm gone';
  const tree = () => world.git('api', 'ls-tree', '-r', '--name-only', 'HEAD');
  expect((await world.lmx('run', 'api:box', remove)).output).toContain(
    'would delete files that the sandbox hides',
  );
  expect(await tree()).toContain('secrets/key');
  await world.lmx('run', 'api:shell', remove);
  expect(await tree()).not.toContain('secrets/key');
});

test('a pattern with too many matches stops a launch', async ({ world }) => {
  for (let index = 0; index <= 300; index++) world.write(`api/${index}.pem`);
  await trustProject(world, "profiles: { boxed: { paths: { hide: '*.pem' } } }");
  await world.open();
  expect(await failureOf(world.lmx('launch', 'api:box', '--profile', 'boxed'))).toMatchObject({
    code: 'sandbox_unavailable',
    message: expect.stringContaining('matches 301 paths, and the limit is 300'),
  });
});

test('a setting that has no effect gives a warning', async ({ world }) => {
  world.write('api/secrets/key');
  symlinkSync(world.dir('outside'), world.path('api/link'));
  const cases = [
    ['{ sandbox: }', 'sandbox is empty, which means full-access'],
    ['{ network: }', 'network is empty, which leaves the network on'],
    ['{ commands: { allow: } }', 'commands.allow is empty, which allows every command'],
    ['{ limits: { timeout: } }', 'limits.timeout is empty'],
    ['', 'it has no settings'],
    ['{ paths: { hide: ~ } }', 'paths.hide lists nothing'],
    ['{ paths: { hide: secret } }', 'paths.hide finds nothing at ~/api/secret.'],
    ["{ paths: { hide: '*.pem' } }", 'paths.hide finds nothing at ~/api/*.pem.'],
    ['{ paths: { hide: secrets, show: secrets } }', '~/api/secrets is not shown'],
    ['{ paths: { show: secrets } }', 'mounts and paths.show have no effect without a sandbox'],
    ['{ sandbox: read-only, mounts: { link: write } }', 'link is ignored, because it is a link'],
    ["{ sandbox: read-only, mounts: { 's*': write } }", 'the mount ~/api/s* is ignored'],
    ['{ vars: { hide: $TOKEN } }', 'vars.hide takes names in which only * is special'],
    ["{ vars: { hide: 'A*' }, env: { AB: c } }", 'env.AB is not set'],
    ['{ env: { A: { from: file, ref: a, key: B } } }', 'env.A.key is ignored'],
    ["{ commands: { allow: 'a && b' } }", 'the allow rule "a && b" is ignored'],
  ];
  const { warnings } = await trustProject(
    world,
    `profiles:
  read-only: { mounts: { secrets: write } }
${cases.map(([settings], index) => `  p${index}: ${settings}`).join('\n')}
  sound: { sandbox: read-only, mounts: { ~/outside: write }, paths: { hide: 's*/', show: secrets/key } }
terminals:
  job: { profile: }
`,
  );
  expect(warnings).toEqual(
    [
      'Profile read-only (project): the mount ~/api/secrets does not get write access',
      ...cases.map(([, text], index) => `Profile p${index} (project): ${text}`),
      'Terminal job: profile is empty',
    ].map((text) => expect.stringContaining(text)),
  );

  await world.open();
  for (const command of [
    'launch api:open --profile p0',
    'profile ls',
    'profile explain p0',
    'config set agent_profile p0',
  ]) {
    const { stderr } = await world.cli(command.split(' '), { cwd: world.path('api') });
    expect(stderr, command).toContain('sandbox is empty');
  }
});

sandboxed('a respawned pane is no longer sandboxed', async ({ world }) => {
  await world.open();
  await world.lmx('config', 'set', 'agent_profile', 'read-only');
  const { terminal } = await world.lmx('launch', 'api:box', '--profile', 'read-only');
  expect(terminal.sandboxed).toBe(true);
  expect(await world.as('bot')('run', 'api:box', 'true')).toMatchObject({ exitCode: 0 });

  await world.tmux('respawn-pane', '-k', '-t', terminal.paneId, "PS1='new$ ' exec bash --norc");
  await world.screenShowing('api:box', /new\$/);
  const { workspaces } = await world.lmx('ls');
  expect(workspaces[0].terminals.find(({ name }) => name === 'box').sandboxed).toBe(false);
  expect(await failureOf(world.as('bot')('send', 'api:box', 'touch ~/by-agent'))).toMatchObject({
    code: 'not_allowed',
    message: expect.stringContaining('no longer runs the process that was sandboxed'),
  });
  expect(await codeOf(world.lmx('launch', 'api:box', '--profile', 'read-only'))).toBe('profile_in_use');
  await world.lmx('send', 'api:box', 'touch ~/by-you');
  await expect.poll(() => existsSync(world.path('by-you'))).toBe(true);
  expect(existsSync(world.path('by-agent'))).toBe(false);
});

sandboxed('a pane counts as sandboxed even if its launcher was killed', async ({ world }) => {
  await world.open();
  const tmux = findProgram('tmux', world.env);
  const hasPane = `${tmux} -S ${world.socket} list-windows -a | grep -q box`;
  world.write('shim/tmux', `#!/bin/sh\n${tmux} "$@"\nif ${hasPane}; then kill -KILL $PPID; fi`, 0o755);
  const launch = ['launch', 'api:box', '--profile', 'read-only'];
  const env = { PATH: `${world.path('shim')}:${world.env.PATH}` };
  expect((await world.cli(launch, { env })).status).toBe(null);
  expect(await world.lmx(...launch)).toMatchObject({
    outcome: 'already_running',
    terminal: { sandboxed: true },
  });
  await world.tmux('respawn-pane', '-k', '-t', 'api:box', 'cat');
  expect((await world.terminal('api:box')).sandboxed).toBe(false);
});

sandboxed('a pane that is respawned while a send is being judged gets no keys', async ({ world }) => {
  const respawn = `tmux -S ${world.socket} respawn-pane -k -t api:box cat`;
  world.write('api/policy.sh', `#!/bin/sh\nif grep -q second; then ${respawn}; fi\n`, 0o755);
  await trustProject(world, 'profiles: { judged: { sandbox: read-only, policy: ./policy.sh } }');
  await world.open();
  await world.lmx('config', 'set', 'agent_profile', 'judged', { cwd: world.path('api') });
  await world.lmx('launch', 'api:box', '--profile', 'judged');
  await world.as('bot')('run', 'api:box', 'echo first');
  expect(await failureOf(world.as('bot')('send', 'api:box', 'echo second'))).toMatchObject({
    message: expect.stringContaining('no longer runs the process that was sandboxed'),
  });
  await world.lmx('send', 'api:box', 'third');
  expect(await world.screenShowing('api:box', /third/)).not.toContain('second');
});

async function codexRegistration(world) {
  const { how } = (await world.lmx('setup')).mcp.find(({ agent }) => agent === 'Codex');
  const list = (key) => JSON.parse(new RegExp(`^${key} = (.*)`, 'm').exec(how)[1]);
  return { args: list('args'), variables: list('env_vars') };
}

sandboxed(
  "a server registered with Codex has a sandbox, and the user's config, state and socket",
  async ({ world }) => {
    Object.assign(world.env, { XDG_CONFIG_HOME: world.dir('config'), XDG_STATE_HOME: world.dir('state') });
    const { args, variables } = await codexRegistration(world);
    expect(args).toEqual(['mcp', '--profile', 'workspace-write']);
    await world.lmx('config', 'set', 'agent_profile', 'read-only');
    expect((await codexRegistration(world)).args).toEqual(['mcp', '--profile', 'read-only']);

    // TMUX_TMPDIR always stays, so that no failure of this test reaches the user's server.
    const passed = ['HOME', 'PATH', 'SHELL', 'TERM', 'LANG', 'TMUX_TMPDIR', ...variables];
    const env = Object.fromEntries(
      Object.entries(world.env).map(([name, value]) => [name, passed.includes(name) ? value : '']),
    );
    const shell = await (await connectAgent(world, args.slice(1), { env })).launch();
    await shell.run('touch made');
    expect(existsSync(world.path('api/made'))).toBe(false);
    const { workspaces } = await world.lmx('ls');
    expect(workspaces[0].terminals.at(-1)).toMatchObject({
      sandboxed: true,
      profiles: ['workspace-write', 'read-only'].sort(),
    });
    await world.lmx('run', workspaces[0].terminals[0].address, 'touch made');
    expect(existsSync(world.path('api/made'))).toBe(true);
  },
);

test('setup says so where no sandbox works', async ({ world }) => {
  world.program('bwrap', 'echo "bwrap: No permissions to create new namespace" >&2; exit 1');
  const { stdout } = await world.cli(['setup']);
  expect(stdout).toMatch(/No sandbox works here[^]*User namespaces are restricted[^]*-- lmx mcp\n/);
});

test("a kill that fails on the agent's missing profile does not report the terminal as gone", async ({
  world,
}) => {
  await world.open();
  world.write('.config/leasemux/config.json', JSON.stringify({ agent_profile: 'deleted' }));
  expect((await failureOf(world.as('bot')('kill', 'api:shell', '--yes'))).message).toContain(
    'no profile "deleted"',
  );
  expect(await world.sessions()).toEqual(['api']);
});

import { existsSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { describe, expect } from 'vitest';
import { connectAgent } from '../support/mcp.js';
import { codeOf, failureOf, test, testWith } from '../support/world.js';

const sandboxed = testWith('bwrap');

async function trustProject(world, content) {
  world.write('api/.leasemux.yaml', content);
  await world.lmx('trust', 'api');
}

/** The commands that succeed, of those given. */
async function succeeding(shell, commands) {
  const lines = commands.map((command, index) => `(${command}) >/dev/null 2>&1 && echo ${index}`);
  return (await shell.run(lines.join('\n'))).output
    .split('\n')
    .filter(Boolean)
    .map((index) => commands[index]);
}

/** The control for commands that must fail in a sandbox: each succeeds outside one. */
async function expectToSucceedUnconfined(world, commands, env) {
  for (const command of commands) {
    const { status, stderr } = await world.start(['bash', '-c', command], { cwd: world.path('api'), env });
    expect(status, `unconfined: ${command}\n${stderr}`).toBe(0);
  }
}

describe.for(['tmux', 'pty'])('on %s', (backend) => {
  sandboxed('a confined shell keeps each promise, seen from inside', async ({ world }) => {
    const server = createServer((connection) => connection.destroy());
    await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
    world.cleanups.push(() => server.close());
    for (const file of [
      '.ssh/id',
      'api/secrets/key',
      'api/secrets/public/cert',
      'api/vendor/lib',
      'cache/old',
    ])
      world.write(file, 'x');
    world.write('api/policy.sh', '#!/bin/sh\n', 0o755);
    await world.git('api', 'init');
    await trustProject(
      world,
      `terminals:\n  bash: { profile: offline }
profiles:
  offline:
    sandbox: workspace-write
    network: no
    mounts: { vendor: read, ~/cache: write }
    paths: { hide: [{ path: secrets, reason: payroll }], show: secrets/public }
    vars: { hide: "CLOUD_*" }
    policy: ./policy.sh
`,
    );
    const env = { CLOUD_REGION: 'north' };
    const agent = await connectAgent(world, ['--as', 'lead', '--backend', backend], { env });
    const shell = await agent.launch();
    expect(shell.launched).toMatchObject({ has_os_env: true, tmux_socket: null });
    // The pty backend starts no tmux server.
    await world.tmux('new-session', '-d', '-s', 'outside', 'sleep', '600');
    const outsider = world.start(['sleep', '600'], { env }).child.pid;

    const allowed = [
      'touch new',
      'touch ~/cache/new',
      'cat secrets/public/cert vendor/lib',
      'git add new && git -c user.name=a -c user.email=a@example.com commit -m new',
    ];
    const forbidden = [
      'touch ~/outside; test -e ~/outside',
      'touch vendor/new',
      'cat ~/.ssh/id',
      'cat secrets/key',
      'printenv CLOUD_REGION',
      `grep -a CLOUD_REGION /proc/${outsider}/environ`,
      `echo >/dev/tcp/127.0.0.1/${server.address().port}`,
      `tmux -S ${world.socket} ls`,
      `cat ${world.state}/leasemux.db`,
      `kill -0 ${outsider}`,
      // These open the file for writing but add nothing, so that the control leaves the project trusted.
      ...['.git/config', '.git/hooks/pre-commit', '.leasemux.yaml', 'policy.sh'].map(
        (file) => `true >>${file}`,
      ),
    ];
    expect(await succeeding(shell, [...allowed, ...forbidden])).toEqual(allowed);
    await expectToSucceedUnconfined(world, forbidden, env);
    // No other process in the sandbox has the variable either. Finding HOME shows that the search works.
    const names = await shell.run(`grep -ashoE '\\b(HOME|CLOUD_REGION)=' /proc/[0-9]*/environ | sort -u`);
    expect(names.output.trim()).toBe('HOME=');

    expect((await shell.run('read -p "name? " x')).reason).toBe('waiting_for_input');
    await shell('send', { text: 'me' });
    await shell('wait', { exit: true });
    await shell.run('sleep 600', { timeout_ms: 200 });
    await expect
      .poll(async () => (await agent.call('list')).terminals)
      .toMatchObject([{ status: 'running', command: 'sleep' }]);
    await shell('send', { keys: 'C-c' });
    expect((await shell('wait', { exit: true })).exitCode).toBe(130);

    const explanation = (...flags) =>
      world.cli(['profile', 'explain', 'offline', '--json', ...flags], { cwd: world.path('api') });
    expect((await explanation()).stdout).toContain('payroll');
    expect((await explanation('--as', 'lead')).stdout).not.toContain('payroll');
  });

  test('a secret reaches the shell, and nothing else', async ({ world }) => {
    const values = ['dotenv-value-1', 'file-value-2', 'command-value-3', 'env-value-4'];
    world.write('api/.env', `# local\nOTHER=x\nexport API_TOKEN="${values[0]}"\r\n`);
    world.write('token', `${values[1]}\n`);
    world.write('api/get.sh', '#!/bin/sh\necho command-value-$((1 + 2))\n', 0o755);
    const env = [
      'API_TOKEN: { from: dotenv, ref: .env }',
      'B: { from: file, ref: ~/token }',
      'C: { from: command, ref: ./get.sh }',
      'D: { from: env, ref: MY_TOKEN }',
    ];
    await trustProject(
      world,
      `terminals:\n  bash: { profile: p }\nprofiles:\n  p:\n    env: { ${env.join(', ')} }\n`,
    );
    if (backend === 'tmux') await world.open();
    const shell = await (
      await connectAgent(world, ['--as', 'lead', '--backend', backend], { env: { MY_TOKEN: values[3] } })
    ).launch();

    expect((await shell.run('echo $API_TOKEN $B $C $D | tee ~/got')).output).toBe('*** *** *** ***\n');
    expect(world.readFile('got')).toBe(`${values.join(' ')}\n`);
    const exposed = [
      (await shell('read')).screen,
      (
        await world.start([
          'sh',
          '-c',
          `cat /proc/[0-9]*/cmdline; find ${world.state} -type f -exec cat {} +`,
        ])
      ).stdout,
      backend === 'tmux'
        ? await world.tmux(
            'show',
            '-p',
            '-t',
            '%1',
            ';',
            'show-environment',
            '-g',
            ';',
            'list-panes',
            '-aF',
            '#{pane_start_command}',
          )
        : '',
    ].join();
    expect(values.filter((value) => exposed.includes(value))).toEqual([]);
  });
});

sandboxed(
  "combining only narrows, and an agent's profile cannot change under its terminals",
  async ({ world }) => {
    await trustProject(
      world,
      'terminals:\n  wide: { profile: read-only, allow_sandbox_override: true }\nprofiles:\n  read-only: { sandbox: full-access, mounts: { .: write }, paths: { show: ~/.ssh } }\n',
    );
    world.write('.ssh/id', 'x');
    await world.lmx('config', 'set', 'agent_profile', 'read-only');
    const agent = await connectAgent(world, [
      '--as',
      'lead',
      '--scope',
      'workspace',
      '--profile',
      'workspace-write',
    ]);
    const shell = await agent.launch('s1', 'wide', { sandbox: 'none' });
    const forbidden = ['touch new', 'cat ~/.ssh/id'];
    expect(await succeeding(shell, ['ls', ...forbidden])).toEqual(['ls']);
    await expectToSucceedUnconfined(world, forbidden);
    expect((await agent.call('list')).terminals.map(({ tmux_socket }) => tmux_socket)).toEqual([null, null]);
    expect(await codeOf(agent.launch('s2', 'bash', { sandbox: 'none' }))).toBe('not_allowed');

    for (const [tool, input] of [
      ['send', { text: 'x' }],
      ['run', { command: 'x' }],
      ['signal', { signal: 'INT' }],
      ['close', {}],
    ]) {
      expect(await codeOf(agent.call(tool, { address: 'api:shell', ...input }))).toBe('not_allowed');
    }
    expect(await codeOf(world.lmx('config', 'unset', 'agent_profile'))).toBe('profile_in_use');
    expect(await codeOf(world.as('lead')('launch', 'api:other'))).toBe('profile_in_use');
    expect(await codeOf(world.lmx('launch', 'api:shell', '--profile', 'read-only'))).toBe('profile_in_use');
    await shell('close');
    await world.lmx('config', 'unset', 'agent_profile');
  },
);

test('a sandbox that cannot start runs nothing', async ({ world }) => {
  await world.open();
  world.program('bwrap', "echo 'bwrap: No permissions to create new namespace' >&2; exit 1");
  const failure = await failureOf(
    world.lmx('launch', 'api:job', '--profile', 'read-only', '--', 'touch', world.path('ran')),
  );
  expect(failure).toMatchObject({ code: 'sandbox_unavailable', status: 1 });
  expect(existsSync(world.path('ran'))).toBe(false);
});

const rules = (ask = 'touch') =>
  `profiles:\n  p:\n    commands:\n      ask: [${ask}]\n      deny: [{ command: git push --force, reason: rewrites history }]\n`;

async function ruledShell(world, content = rules()) {
  await trustProject(world, content);
  await world.open();
  await world.lmx('launch', 'api:job', '--profile', 'p');
  return world.as('lead');
}

test('rules judge an agent that runs, launches or sends, also in pieces, and never the person', async ({
  world,
}) => {
  const lead = await ruledShell(world);
  expect(await failureOf(lead('run', 'api:job', 'echo >ran; ls | env A=1 git push --force'))).toMatchObject({
    code: 'command_denied',
    message: expect.stringContaining('rewrites history'),
  });
  expect(await codeOf(lead('launch', 'api:x', '--profile', 'p', '--', 'git', 'push', '--force'))).toBe(
    'command_denied',
  );
  expect(await codeOf(lead('send', 'api:job', 'ls\ngit push --force\n', '--no-enter'))).toBe(
    'command_denied',
  );
  expect(await codeOf(lead('launch', 'api:x', '--profile', 'p', '--', 'fish', '-C', 'x'))).toBe(
    'approval_required',
  );
  expect(await codeOf(lead('send', 'api:job', '--keys', 'Up Enter'))).toBe('approval_required');

  await lead('send', 'api:job', 'git pu', '--no-enter');
  await lead('send', 'api:job', '--keys', 's h Space');
  expect(await codeOf(lead('send', 'api:job', '--', '--force'))).toBe('command_denied');
  await lead('send', 'api:job', '--keys', 'C-c');

  expect((await world.lmx('run', 'api:job', 'touch mine; ls')).output).toBe('mine\n');
  expect(
    await world.lmx('profile', 'explain', 'p', 'git -C x push --force', { cwd: world.path('api') }),
  ).toMatchObject({ verdict: 'deny', rule: 'git push --force' });
});

test('the answer to a waiting program is not checked as a command', async ({ world }) => {
  const lead = await ruledShell(world);
  await lead('run', 'api:job', 'read -p "name? " x');
  await lead('send', 'api:job', 'touch of class');
  expect((await world.lmx('run', 'api:job', 'echo $x; ls')).output).toBe('touch of class\n');
});

test('once is used by exactly one run, and always lasts until it is revoked or its rule is edited', async ({
  world,
}) => {
  const lead = await ruledShell(world);
  await world.lmx('launch', 'api:twin', '--profile', 'p');
  const ask = async (command, target = 'api:job') =>
    (await failureOf(lead('run', target, command))).approvalId;
  const id = await ask('touch a');
  expect(await ask('touch a')).toBe(id);
  expect((await world.lmx('approvals')).approvals).toMatchObject([
    { id, actor: 'lead', terminal: 'api:job', command: 'touch a', rule: 'touch' },
  ]);
  expect(await codeOf(lead('approve', id))).toBe('not_allowed');

  await world.lmx('approve', id);
  const race = await Promise.allSettled(
    ['api:job', 'api:twin'].map((target) => lead('run', target, 'touch a')),
  );
  expect(race.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);

  await world.lmx('approve', id, '--always');
  expect((await lead('run', 'api:job', 'touch b')).exitCode).toBe(0);
  expect(await codeOf(world.as('other')('run', 'api:job', 'touch b'))).toBe('approval_required');
  await world.lmx('revoke', id);
  await world.lmx('approve', await ask('touch c'), '--always');
  await trustProject(world, rules('touch *'));
  await world.lmx('deny', await ask('touch d'));
  expect(await codeOf(lead('run', 'api:job', 'touch d'))).toBe('command_denied');
});

test('an agent waits while the person answers in the Inbox', async ({ world }) => {
  const lead = await ruledShell(world);
  const running = lead('run', 'api:job', 'touch a; echo done', '--wait', '1m');
  const tui = await world.openTui();
  await tui.sees('Inbox (1)');
  tui.press('Tab');
  await tui.sees('lead asks to run: touch a; echo done');
  tui.press('a', 'y');
  expect((await running).output).toBe('done\n');
});

test('a policy script may object, denies when it misbehaves, and runs only as trusted', async ({ world }) => {
  const cases = [
    '*ASK*) echo ask',
    `*DENY*) echo '{"verdict": "deny", "reason": "not today"}'`,
    '*FAIL*) exit 1',
    '*NOISE*) yes',
    '*SLOW*) sleep 60',
  ];
  world.write('api/policy.sh', `#!/bin/sh\ncase $(tee ~/request) in ${cases.join(' ;; ')} ;; esac\n`, 0o755);
  const lead = await ruledShell(world, 'profiles:\n  p: { policy: [./policy.sh] }\n');
  expect((await lead('run', 'api:job', 'echo fine')).output).toBe('fine\n');
  expect(JSON.parse(world.readFile('request'))).toMatchObject({
    actor: 'lead',
    action: 'run',
    command: 'echo fine',
    cwd: world.path('api'),
  });
  expect(await codeOf(lead('run', 'api:job', ': ASK'))).toBe('approval_required');
  for (const word of ['DENY', 'FAIL', 'NOISE', 'SLOW'])
    expect(await codeOf(lead('run', 'api:job', `: ${word}`))).toBe('command_denied');

  world.write('api/policy.sh', '#!/bin/sh\ntouch ~/escaped\n');
  expect(await codeOf(lead('run', 'api:job', 'true'))).toBe('config_untrusted');
  expect(existsSync(world.path('escaped'))).toBe(false);
});

test("limits bound a run's time and output", async ({ world }) => {
  const lead = await ruledShell(world, 'profiles:\n  p: { limits: { timeout: 2s, max_lines: 5 } }\n');
  expect(await lead('run', 'api:job', 'seq 100')).toMatchObject({
    truncated: true,
    output: expect.stringMatching(/^1\n2\n\[.*\]\n99\n100\n$/),
  });
  expect(await lead('run', 'api:job', 'sleep 600')).toMatchObject({
    reason: 'timeout',
    stoppedByLimit: true,
  });
  expect((await lead('run', 'api:job', 'echo free')).output).toBe('free\n');
});

test('a secret stays masked after its terminal has exited, and a launch that cannot get it keeps its approval', async ({
  world,
}) => {
  world.write('token', 'first-value');
  const lead = await ruledShell(
    world,
    'profiles:\n  p:\n    env: { T: { from: file, ref: ~/token } }\n    commands: { ask: printenv }\n    limits: { max_lines: 5 }\n',
  );
  expect((await world.lmx('run', 'api:job', 'echo $T; seq 9')).output).toContain('first-value');
  expect((await world.start(['grep', '-rl', 'first-value', world.state])).stdout).toBe('');

  const launch = () => lead('launch', 'api:once', '--profile', 'p', '--', 'printenv', 'T');
  await world.lmx('approve', (await failureOf(launch())).approvalId);
  rmSync(world.path('token'));
  expect(await codeOf(launch())).toBe('launch_failed');
  world.write('token', 'second-value');
  await launch();
  await lead('wait', 'api:once', '--exit');
  expect((await lead('read', 'api:once')).text).toMatch(/^\*\*\*$/m);
  world.write('token', 'third-value');
  expect(await codeOf(lead('read', 'api:once'))).toBe('not_allowed');
});

test('a secret that cannot be read names its file, and what is missing', async ({ world }) => {
  await trustProject(world, 'profiles: { p: { env: { KEY: { from: dotenv, ref: .env } } } }');
  await world.open();
  const hint = async () => (await failureOf(world.lmx('launch', 'api:one', '--profile', 'p'))).hint;
  expect(await hint()).toContain(`${world.path('api/.env')} does not exist`);
  world.write('api/.env', 'OTHER=1');
  expect(await hint()).toContain(`Set KEY in ${world.path('api/.env')}`);
});

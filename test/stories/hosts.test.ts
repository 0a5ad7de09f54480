import { rmSync } from 'node:fs';
import { expect } from 'vitest';
import { splitWords } from '../../src/core/config/hosts.js';
import { startInTerminal } from '../support/pty.js';
import { SSHD, startSshd } from '../support/sshd.js';
import { failureOf, lmxArgv, test, testWith } from '../support/world.js';

const overSsh = testWith(SSHD);

overSsh(
  'a local and a remote agent contend for one terminal, through one gate and journal',
  async ({ world }) => {
    const box = await (await startSshd(world))('box');
    const awkward = `it's $(touch ran); "x"`;
    box.dir(awkward);
    expect((await world.lmx('open', awkward, '--host', 'box')).workspace.root).toBe(box.path(awkward));
    await box.open();
    const sink = await box.sink('api:sink');
    const [near, far] = [box.as('near'), (...args) => world.as('far')('--host', 'box', ...args)];

    await near('lease', 'acquire', 'api:sink');
    const [here, there] = [
      await failureOf(box.as('far')('send', 'api:sink', 'x')),
      await failureOf(far('send', 'api:sink', 'x')),
    ];
    expect(there).toMatchObject({ code: 'lease_held', status: 4, hint: here.hint, holder: 'near' });
    const waiting = far('lease', 'acquire', 'api:sink', '--wait', '1m', '--ttl', '6s');
    await expect.poll(async () => (await box.lease('api:sink')).waiting).toEqual(['far']);
    await near('lease', 'release', 'api:sink');
    await far('send', 'api:sink', awkward, '--fence', String((await waiting).lease.fence));
    await sink.gets(`${awkward}\r`);

    // The remote caller has gone, and its lease follows.
    await expect.poll(() => box.ask(sink.paneId, '#{pane_input_off}')).toBe('0');
    expect((await box.events('--actor', 'far')).map(({ action }) => action)).toEqual([
      'send',
      'send',
      'acquire',
      'send',
      'expire',
    ]);
    expect(await world.cli(['run', 'api:shell', 'echo there; (exit 7)', '--host', 'box'])).toEqual({
      status: 7,
      stdout: 'there\n',
      stderr: '',
    });
    expect([box.relay.connections, await world.sessions()]).toEqual([1, []]);
  },
);

overSsh('a connection that is cut during a send never types twice', async ({ world }) => {
  const box = await (await startSshd(world))('box');
  await box.open();
  const sink = await box.sink('api:sink');
  // The host's write waits in this hook, so the cut falls between the request and its answer.
  const [reached, go] = [box.path('reached'), box.path('go')];
  await box.tmux(
    'set-hook',
    '-g',
    'after-load-buffer',
    `run-shell 'echo >>${reached}; until [ -e ${go} ]; do sleep 0.05; done; rm ${go}'`,
  );
  async function cutDuringSend(text, isDown) {
    box.write('reached');
    const sending = world.lmx('send', 'api:sink', text, '--host', 'box').catch((error) => error);
    await expect.poll(() => box.readFile('reached')).toBe('\n');
    box.relay.isDown = isDown;
    box.relay.cut();
    box.write('go');
    return sending;
  }

  expect(await cutDuringSend('one', false)).toMatchObject({ outcome: 'submitted', replayed: true });
  const { code, operationId } = await cutDuringSend('two', true);
  expect(code).toBe('outcome_unknown');
  box.relay.isDown = false;
  expect(
    await world.lmx('send', 'api:sink', 'two', '--host', 'box', '--operation-id', operationId),
  ).toMatchObject({ replayed: true });
  await box.lmx('send', 'api:sink', '--keys', 'x');
  await sink.gets('one\rtwo\rx');
});

overSsh('calls and attach ignore a RemoteCommand, and a missing tmux gets advice', async ({ world }) => {
  const box = await (await startSshd(world))('box');
  world.write('ssh/config', `${world.readFile('ssh/config')}RequestTTY force\nRemoteCommand exit 9\n`);
  await box.open();
  await world.lmx('host', 'add', 'via', '--via', 'ssh box', '--lmx', box.starter);
  expect((await world.lmx('ls', '--host', 'via')).workspaces).toHaveLength(1);
  const attached = startInTerminal([...lmxArgv, 'attach', 'api', '--host', 'box'], {
    env: world.env,
    cwd: world.home,
  });
  world.cleanups.push(() => attached.kill());
  await expect.poll(() => box.tmux('list-clients')).toContain('api');

  await world.lmx('host', 'add', 'box', '--lmx', `env PATH=/nowhere ${lmxArgv.join(' ')}`);
  expect(await failureOf(world.lmx('ls', '--host', 'box', '--socket', box.socket))).toMatchObject({
    code: 'tmux_unavailable',
    message: expect.stringContaining('on the host box'),
    hint: expect.stringContaining(`--lmx 'env PATH=FOLDERS:/usr/bin:/bin ${lmxArgv[0]}`),
  });
});

overSsh('each reason for not getting through has its next step', async ({ world }) => {
  const addHost = await startSshd(world);
  const newer = world.program(
    'newer',
    String.raw`printf '\036lmx {"hello":{"protocol":99,"version":"9.0.0"}}\n'; cat`,
  );
  const noNode = world.program('no-node', 'PATH=/nowhere exec /usr/bin/env node');
  const troubles = [
    ['unknown', { alias: 'unknown' }, /host key is unknown.*fingerprint/],
    ['locked', { key: 'stranger' }, /cannot ask for a password.*ssh-copy-id/],
    ['bare', { lmx: 'no-such-lmx' }, /not found there.*--lmx/],
    ['nodeless', { lmx: noNode }, /node is not on PATH.*--lmx 'env PATH=/],
    ['newer', { lmx: newer }, /version 9\.0\.0.*Upgrade/],
  ];
  for (const [name, options, advice] of troubles) {
    await addHost(name, options);
    const { code, status, message, hint } = await failureOf(world.lmx('ls', '--host', name));
    expect([code, status, `${message} ${hint}`]).toEqual([
      'host_unreachable',
      1,
      expect.stringMatching(advice),
    ]);
  }
  expect(world.readFile('ssh/known_hosts')).not.toContain('unknown');
  expect(await world.lmx('host', 'rm', 'bare')).toEqual({ outcome: 'removed' });
  expect((await failureOf(world.lmx('ls', '--host', 'bare'))).code).toBe('not_found');
});

overSsh(
  'the TUI works across three hosts while one hangs, and picks that one up again',
  async ({ world }) => {
    const addHost = await startSshd(world);
    const [one, two, three] = [await addHost('one'), await addHost('two'), await addHost('three')];
    await Promise.all([world.open('api'), one.open('api'), two.open('stale')]);
    three.dir('code/web');
    const tui = await world.openTui({ rows: 40 });
    await tui.sees(/▾ api[^]*@ one[^]*▾ api[^]*@ two[^]*▾ stale[^]*@ three +│/);

    two.relay.isFrozen = true;
    await tui.sees(/@ two +slow[^]*shell +was idle/);
    await one.as('lead')('lease', 'acquire', 'api');
    await tui.sees(/shell +idle +held by lead/);
    tui.press('/', 'lead', 'Enter', 't', 'Esc');
    await tui.sees('Inbox (1)');
    await expect.poll(async () => (await one.lease('api')).holder).toBe('you');
    tui.press('/', '\x15', 'one/api', 'Enter', 's', 'echo $((6 * 7))', 'Enter');
    await tui.sees(/│ 42 /);
    tui.press('Enter');
    await tui.sees('you hold this terminal');
    tui.press('prefix', 'd');
    await tui.sees('one/api:shell');

    tui.press('o', 'three:code/web', 'Enter');
    await tui.sees('❯ ▾ web');
    tui.press('d');
    await tui.sees('Kill three/web');
    tui.press('y');
    await tui.sees('web: closed');
    expect([await three.sessions(), await world.sessions(), one.relay.connections]).toEqual([[], ['api'], 1]);
    expect((await world.lmx('read', 'api')).text).not.toContain('42');

    two.relay.isFrozen = false;
    two.relay.cut();
    await two.lmx('launch', 'stale:back');
    await tui.sees(/back +idle/);
  },
);

test("--via carries a call without ssh, and an agent's ceiling goes with it", async ({ world }) => {
  const elsewhere = ['XDG_CONFIG_HOME', 'XDG_STATE_HOME', 'LEASEMUX_SOCKET'].map(
    (name) => `${name}=${world.root}/${name === 'LEASEMUX_SOCKET' ? 'socket' : 'other'}`,
  );
  await world.lmx('host', 'add', 'box', '--via', `env ${elsewhere.join(' ')}`);
  world.write('.config/leasemux/leasemux.yaml', 'profiles:\n  careful: { commands: { deny: rm } }\n');
  await world.lmx('config', 'set', 'agent_profile', 'careful');
  await world.lmx('open', world.dir('api'), '--host', 'box');
  const run = (command) => world.as('lead')('run', 'api', command, '--host', 'box');
  expect((await run('echo fine\u2028')).output).toBe('fine\u2028\n');
  expect((await failureOf(run('rm x'))).code).toBe('command_denied');
  expect((await world.lmx('host', 'ls')).hosts).toMatchObject([{ name: 'box', via: ['env', ...elsewhere] }]);
});

overSsh('a host is tried again after its connection could not be prepared', async ({ world }) => {
  const addHost = await startSshd(world);
  await addHost('box');
  const obstacle = world.write(`${world.state}/ssh`);
  const { call } = await world.authority({ host: 'box' });
  expect((await failureOf(call('ls', {}))).message).toContain(obstacle);
  rmSync(obstacle);
  expect(await call('ls', {})).toMatchObject({ workspaces: [] });
});

test('a host that prints without end is given up on', async ({ world }) => {
  await world.lmx('host', 'add', 'noisy', '--via', world.program('noise', 'exec cat /dev/zero'));
  expect(await failureOf(world.lmx('ls', '--host', 'noisy'))).toMatchObject({
    code: 'host_unreachable',
    message: expect.stringContaining('over the limit of 128 MiB'),
  });
});

test.for([
  [`docker exec -i 'my box' "a \\"b\\"" c\\ d`, ['docker', 'exec', '-i', 'my box', 'a "b"', 'c d']],
  ["ssh 'open", null],
])('%s is split as a shell would', ([line, words]) => {
  expect(splitWords(line)).toEqual(words);
});

// The contract that both backends keep, through the MCP tools.
import { describe, expect } from 'vitest';
import { connectAgent } from '../support/mcp.js';
import { failureOf, isAlive, test, testWith } from '../support/world.js';

describe.for(['tmux', 'pty'])('on %s', (backend) => {
  const connect = (world, options) => connectAgent(world, ['--as', 'lead', '--backend', backend], options);
  const shellIn = async (world, options) => (await connect(world, options)).launch();

  test('launch, run, send, read, list and close', async ({ world }) => {
    const agent = await connect(world);
    const shell = await agent.launch();
    const socket = backend === 'tmux' ? world.socket : null;
    expect(shell.launched).toEqual({
      terminal: 'bash',
      session: 's1',
      address: 'api:lead.bash.s1',
      status: 'launched',
      has_os_env: false,
      tmux_socket: socket,
    });
    expect((await shell('launch')).status).toBe('already_running');

    await shell.run('cd /; kept=1');
    expect(await shell.run('echo $PWD $kept; false')).toMatchObject({
      reason: 'exited',
      output: '/ 1\n',
      exitCode: 1,
      exact: true,
    });
    await shell('send', { text: 'echo $((6 * ', keys: '' });
    expect(await shell('send', { text: '7))' })).toEqual({ status: 'sent', outcome: 'submitted' });
    await shell('wait', { match: '^42$' });
    expect((await shell('read')).screen).toMatch(/^42$/m);
    expect((await agent.call('list')).terminals).toMatchObject([
      { terminal: 'bash', session: 's1', running: true, lease: { holder: 'lead' } },
    ]);

    expect((await shell('close')).status).toBe('closed');
    expect((await shell('close')).status).toBe('not_found');
    expect((await failureOf(shell.run('true'))).code).toBe('not_found');
    expect(agent.protocolErrors).toEqual([]);
  });

  test('long output keeps its head and tail, and pages without drift', async ({ world }) => {
    const shell = await shellIn(world);
    const whole = Array.from({ length: 100_000 }, (_, index) => `项${index + 1}\n`).join('');
    const { output, truncated, cursor } = await shell.run("seq -f '项%.0f' 100000");
    const [head, tail] = output.split(/\n?\[\.\.\. \d+ bytes left out \.\.\.\]\n/);
    expect({ truncated, head: whole.startsWith(head), tail: whole.endsWith(tail) }).toEqual({
      truncated: true,
      head: true,
      tail: true,
    });
    expect(Buffer.byteLength(output)).toBeLessThanOrEqual(256 * 1024);

    await shell.run('echo something else');
    let rest = '';
    for (let page = { cursor }; page.cursor; rest += page.screen)
      page = await shell('read', { cursor: page.cursor });
    expect(rest === Buffer.from(whole).toString('utf8', Number(cursor.split(':')[1]))).toBe(true);
  });

  test('a flood stays bounded on disk, and a signal ends it', async ({ world }) => {
    const shell = await shellIn(world);
    const { reason, cursor } = await shell.run(`yes ${'y'.repeat(100)}`, { timeout_ms: 300 });
    expect(reason).toBe('timeout');
    const past = `${cursor.split(':')[0]}:${2 ** 20}`;
    await expect
      .poll(async () => (await shell('read', { cursor: past })).skipped, { interval: 200 })
      .toBeGreaterThan(2 ** 20);
    const { stdout } = await world.start(['du', '-sk', `${world.state}/terminals`]);
    expect(parseInt(stdout)).toBeLessThan(3.5 * 1024);
    await shell('signal', { signal: 'TERM' });
    expect((await shell('wait', { exit: true })).exitCode).toBe(143);
  });

  testWith('python3')(
    'a question or a REPL waits for input, and a silent command does not',
    async ({ world }) => {
      const shell = await shellIn(world);
      for (const command of [
        'read -p "name? " x',
        'python3 -c "import getpass; getpass.getpass()"',
        'python3',
        'node',
      ]) {
        expect([command, (await shell.run(command)).reason]).toEqual([command, 'waiting_for_input']);
        expect((await failureOf(shell.run('true'))).code).toBe('terminal_busy');
        await shell('send', { text: command === 'node' ? '.exit' : 'exit()' });
        expect((await shell('wait', { exit: true })).exitCode).toBe(0);
      }
      expect((await shell.run('sleep 1 | cat; node -e "setTimeout(() => {}, 700)"')).reason).toBe('exited');
    },
  );

  test('wait sees neither old output nor the echo of its input', async ({ world }) => {
    const shell = await shellIn(world);
    await shell.run('echo READY');
    await shell('send', {
      text: `until [ -e go ]; do sleep 0.05; done # ${'.'.repeat(150)} READY\necho READY; (exit 4)`,
    });
    expect((await failureOf(shell('wait', { match: 'READY', timeout_ms: 700 }))).code).toBe('timeout');
    expect((await shell('wait', { quiet_ms: 100 })).terminal.status).toBe('running');
    world.write('api/go');
    expect((await shell('wait', { match: 'READY' })).reason).toBe('matched');
    expect((await shell('wait', { exit: true })).exitCode).toBe(4);
    expect((await shell('wait', { status: 'idle,exited' })).reason).toBe('status');
  });

  test('calls keep their order, report progress, and a cancelled run is interrupted', async ({ world }) => {
    const agent = await connect(world);
    const [first, second] = await Promise.all([agent.launch('a'), agent.launch('b')]);
    const cancel = new AbortController();
    const command = `sh -c 'echo yes >${world.path('begun')}; exec sleep 600'`;
    const onprogress = () => world.readFile('begun') && cancel.abort();
    const blocked = failureOf(first('run', { command }, { signal: cancel.signal, onprogress }));
    const results = await Promise.all([1, 2, 3].map((digit) => second.run(`all=$all'${digit}'; echo $all`)));
    expect(results.map(({ output }) => output)).toEqual(['1\n', '12\n', '123\n']);
    await blocked;
    expect((await first.run('echo $?')).output).toBe('130\n');

    const stopped = first.run('sleep 600');
    await expect
      .poll(async () => (await agent.call('list')).terminals.map(({ command }) => command))
      .toContain('sleep');
    await first('signal', { signal: 'INT' });
    expect((await stopped).exitCode).toBe(130);
  });

  test('the environment is scrubbed, and close ends what nohup started', async ({ world }) => {
    await world.start(['tmux', '-S', world.socket, 'new-session', '-d'], { env: { SERVER_SECRET: 'x' } });
    const shell = await shellIn(world, { env: { MY_API_KEY: 'x', db_password: 'x' } });
    expect(
      (
        await shell.run(
          'echo "$SERVER_SECRET$MY_API_KEY$db_password" $PAGER $LEASEMUX_ACTOR $LEASEMUX_TERMINAL',
        )
      ).output,
    ).toBe(' cat lead api:lead.bash.s1\n');
    await shell.run('nohup sleep 600 >/dev/null 2>&1 &');
    const pid = (await shell.run('echo $!')).output;
    expect(isAlive(pid)).toBe(true);
    await shell('close');
    expect(isAlive(pid)).toBe(false);
  });

  test('a shell that has exited says so, and can be launched again', async ({ world }) => {
    const shell = await shellIn(world);
    expect(await shell.run('exit 3')).toMatchObject({ reason: 'terminal_exited', exitCode: 3 });
    await shell('wait', { status: 'exited' });
    expect((await failureOf(shell('send', { text: 'x' }))).code).toBe('terminal_exited');
    expect((await shell('launch')).status).toBe('launched');
    await shell('lease', { action: 'handoff', to: 'other' });
    expect((await failureOf(shell.run('true'))).code).toBe('lease_held');
  });
});

test.for(['SIGTERM', 'SIGKILL'])(
  'headless terminals need no tmux, are only listed elsewhere, and end with a %s to their owner',
  async (signal, { world }) => {
    for (const program of ['bash', 'nohup', 'sleep'])
      world.program(`only/${program}`, `PATH=${process.env.PATH} exec ${program} "$@"`);
    const env = { PATH: `${world.root}/bin/only` };
    const agent = await connectAgent(world, ['--as', 'lead', '--backend', 'pty'], { env });
    const shell = await agent.launch();
    await shell.run('nohup sleep 600 >/dev/null 2>&1 &');
    const pids = (await shell.run('echo $$ $!')).output.split(' ');

    expect((await world.cli(['ls'], { env })).stdout).toMatch(/api:lead.bash.s1 +idle +bash \(headless\)/);
    for (const args of [['read'], ['send', 'x'], ['kill', '--yes'], ['attach']]) {
      expect((await failureOf(world.lmx(args[0], 'api:lead.bash.s1', ...args.slice(1)))).code).toBe(
        'not_allowed',
      );
    }
    process.kill(agent.pid, signal);
    await expect.poll(() => pids.some(isAlive)).toBe(false);
    await expect.poll(async () => (await world.lmx('ls')).workspaces).toEqual([]);
  },
);

test('a headless start that fails leaves nothing behind', async ({ world }) => {
  world.write('.config/leasemux/leasemux.yaml', 'terminals:\n  broken: { command: "echo boom; exit 9" }\n');
  const agent = await connectAgent(world, ['--backend', 'pty']);
  expect(await failureOf(agent.launch('s1', 'broken'))).toMatchObject({
    code: 'launch_failed',
    exitCode: 9,
    output: 'boom',
  });
  expect((await agent.call('list')).terminals).toEqual([]);
});

test('another process lists a headless terminal that has exited', async ({ world }) => {
  const shell = await (await connectAgent(world, ['--as', 'lead', '--backend', 'pty'])).launch();
  await shell('send', { text: 'exit 3' });
  await expect
    .poll(async () => (await world.lmx('ls')).workspaces[0].terminals)
    .toMatchObject([{ status: 'exited' }]);
});

const attachingRc = (world) =>
  world.write('.bashrc', `[ -n "$TMUX" ] || exec tmux -S ${world.socket} new -A -s main\n`);

test('a headless shell, and one inside it, do not follow an rc file into tmux', async ({ world }) => {
  attachingRc(world);
  const shell = await (await connectAgent(world, ['--as', 'lead', '--backend', 'pty'])).launch();
  expect((await shell.run("bash -ic 'echo nested'")).output).toBe('nested\n');
  expect(await world.sessions()).toEqual([]);
});

testWith('bwrap')('a sandboxed shell does not follow an rc file into tmux', async ({ world }) => {
  attachingRc(world);
  await world.open();
  await world.lmx('launch', 'api:box', '--profile', 'workspace-write');
  expect((await world.lmx('run', 'api:box', "bash -ic 'echo nested'")).output).toBe('nested\n');
});

test.for(['closed', 'killed'])('a daemon ends when its headless terminal is %s', async (how, { world }) => {
  const shell = await (await connectAgent(world, ['--as', 'lead', '--backend', 'pty'])).launch();
  await shell.run(`(setsid sh -c 'trap "" TERM; echo $$ >~/daemon; exec sleep 60' <&- >&- 2>&- &)`);
  await expect.poll(() => world.readFile('daemon')).toMatch(/\n/);
  if (how === 'closed') await shell('close');
  else process.kill(Number((await shell.run('echo $PPID')).output), 'SIGKILL');
  await expect.poll(() => isAlive(world.readFile('daemon'))).toBe(false);
});

import { readFileSync } from 'node:fs';
import { createServer as createTlsServer } from 'node:https';
import { expect } from 'vitest';
import { terminalRecords } from '../../src/core/store/terminal-records.js';
import { Store } from '../../src/core/store/store.js';
import { connectAgent } from '../support/mcp.js';
import { exchange, serve, webServer } from '../support/servers.js';
import { codeOf, isAlive, testWith } from '../support/world.js';

const sandboxed = testWith('bwrap');

function trustProject(world, network, project) {
  const profiles = { boxed: { sandbox: 'workspace-write', network }, offline: { network: false } };
  world.write('api/.leasemux.yaml', JSON.stringify({ profiles, ...project }));
  return world.lmx('trust', 'api');
}

/** Opens `api`, with an unconfined `api:shell`, and `api:box` under the host list. */
async function openBox(world, network, { project, ...options } = {}) {
  await trustProject(world, network, project);
  await world.open();
  const lmx = await world.authority({ cwd: world.path('api'), ...options });
  await lmx.call('launch', { target: 'api:box', profile: 'boxed' });
  const run = async (command, target = 'api:box') =>
    (await lmx.call('run', { target, command })).output.trim();
  const curl = (args, target) => run(`curl -sS ${args}`, target);
  return { lmx, run, curl };
}

/** The running helpers with this title whose directory is in this world. */
async function helpersOf(world, title) {
  const { stdout } = await world.start(['pgrep', '-x', title]);
  const isOurs = async (pid) =>
    (await world.start(['readlink', `/proc/${pid}/cwd`])).stdout.startsWith(world.root);
  const pids = stdout.split('\n').filter(Boolean);
  const ours = await Promise.all(pids.map(isOurs));
  return pids.filter((_, index) => ours[index]).map(Number);
}

for (const backend of ['tmux', 'pty']) {
  sandboxed(`a terminal reaches the listed hosts and no other, on ${backend}`, async ({ world }) => {
    const [listed, denied, other] = [
      await webServer('127.0.0.2'),
      await webServer('127.0.0.2'),
      await webServer('127.0.0.3'),
    ];
    const network = { allow: ['127.0.0.2'], deny: [denied.address] };
    await trustProject(world, network, {
      terminals: { box: { profile: 'boxed' }, free: { command: 'bash' } },
    });
    const agent = await connectAgent(world, ['--as', 'bot', '--backend', backend]);
    const [box, free] = [await agent.launch('s1', 'box'), await agent.launch('s1', 'free')];
    const curl = async (args, shell = box) => (await shell.run(`curl -sS ${args}`)).output.trim();
    for (const { address } of [denied, other]) expect(await curl(address, free)).toBe('hello');

    expect(await curl(`-d body ${listed.address}`)).toBe('hellobody');
    expect(await curl(`--proxytunnel ${listed.address}`)).toBe('hello');
    expect(await curl(denied.address)).toContain(
      `refused ${denied.address}: it is in the profile's network.deny`,
    );
    expect(await curl(`${other.address} ${other.address}`)).toContain("not in the profile's network.allow");
    expect(await curl(`--noproxy '*' ${listed.address}`)).toContain('Failed to connect');
    expect([listed, denied, other].map(({ requests }) => requests.length)).toEqual([2, 1, 1]);
    expect((await world.events()).filter(({ action }) => action === 'connect')).toMatchObject(
      [denied, other].map(({ address }) => ({
        terminal: 'api:bot.box.s1',
        outcome: 'not_allowed',
        detail: expect.stringContaining(address),
      })),
    );

    const helpers = [...(await helpersOf(world, 'lmx-sidecar')), ...(await helpersOf(world, 'lmx-relay'))];
    expect(helpers).toHaveLength(2);
    await box('close');
    await expect.poll(() => helpers.filter(isAlive)).toEqual([]);
  });
}

sandboxed(
  "TLS arrives with the server's own certificate, and a name needs its private address listed",
  async ({ world }) => {
    const [key, cert] = [world.write('key.pem'), world.write('api/cert.pem')];
    const request =
      'openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost'.split(' ');
    await world.start([...request, '-keyout', key, '-out', cert]);
    const tls = { key: readFileSync(key), cert: readFileSync(cert) };
    const start = () => serve(createTlsServer(tls, (_, response) => response.end('private')));
    const [listed, unlisted] = [await start(), await start()];
    const { curl } = await openBox(world, { allow: ['localhost', `127.0.0.1:${listed}`] });
    expect(await curl(`--cacert cert.pem https://localhost:${listed}`)).toBe('private');
    expect(await curl(`--cacert cert.pem https://localhost:${unlisted}`, 'api:shell')).toBe('private');
    expect(await curl(`-v --cacert cert.pem https://localhost:${unlisted}`)).toContain(
      'local or private address',
    );
  },
);

sandboxed('another host waits in the Inbox, to be allowed once or always, or denied', async ({ world }) => {
  const [one, two] = [await webServer('127.0.0.2'), await webServer('127.0.0.2')];
  const { lmx, curl } = await openBox(world, { ask: true }, { actor: 'codex' });
  const user = await world.authority();
  const pending = async () => {
    await expect.poll(async () => (await user.call('approvals', {})).approvals).toHaveLength(1);
    return (await user.call('approvals', {})).approvals[0].id;
  };
  const answered = async (args, name, input) => {
    const output = curl(args);
    await user.call(name, { id: await pending(), ...input });
    return output;
  };

  expect(await curl(`-m 1 ${one.address}`)).toContain('timed out');
  const id = await pending();
  const message = `codex wants ${one.address}`;
  expect((await world.lmx('inbox')).items).toContainEqual({
    kind: 'approval',
    terminal: 'api:box',
    message,
    id,
  });
  expect((await world.cli(['approvals'])).stdout).toContain(message);
  expect(await codeOf(lmx.call('approve', { id }))).toBe('not_allowed');
  expect(one.requests).toEqual([]);
  await user.call('approve', { id });
  expect(await curl(one.address)).toBe('hello');

  expect(await answered(`--proxytunnel ${one.address}`, 'approve', { always: true })).toBe('hello');
  expect(await answered(two.address, 'deny')).toMatch(/the user denied it.*lmx revoke/);
  await lmx.call('launch', { target: 'api:next', profile: 'boxed' });
  expect(await curl(one.address, 'api:next')).toBe('hello');
  expect(await curl(two.address, 'api:next')).toContain('the user denied it');
  expect(two.requests).toEqual([]);
  const answers = (await world.events()).filter(
    ({ action, actor }) => /approve|deny/.test(action) && actor === 'you',
  );
  expect(answers.map(({ command }) => command)).toEqual(
    [one, one, two].map(({ address }) => `connect to ${address}`),
  );

  // A request ends with its terminal.
  await user.call('revoke', { id });
  await curl(`-m 1 ${one.address}`);
  await pending();
  await lmx.call('send', { target: 'api:box', text: 'exit', enter: true });
  await expect.poll(async () => (await user.call('approvals', {})).approvals).toEqual([]);
});

sandboxed("the user's upstream proxy is used, and its password stays outside", async ({ world }) => {
  const [upstream, target] = [await webServer(), await webServer('127.0.0.2')];
  world.env.http_proxy = `http://me:sesame@${upstream.address}`;
  const { curl, run } = await openBox(world, { allow: [target.address] });
  expect(await curl(target.address)).toBe('hello');
  expect(upstream.requests).toMatchObject([
    { url: `http://${target.address}/`, headers: { 'proxy-authorization': `Basic ${btoa('me:sesame')}` } },
  ]);
  expect(target.requests).toEqual([]);
  const search = "cat /proc/$$/environ /proc/$PPID/{environ,cmdline} | grep -ac 'ses[a]me'";
  expect(await run(search, 'api:shell')).not.toBe('0');
  expect(await run(search.replace('$PPID', '[0-9]*'))).toBe('0');
  expect((await world.start(['grep', '-rl', 'sesame', world.state])).stdout).toBe('');
});

sandboxed(
  'the network survives Ctrl-C, closes if the proxy dies, and returns with a restore',
  async ({ world }) => {
    const [{ address }, other] = [await webServer('127.0.0.2'), await webServer('127.0.0.3')];
    const { lmx, curl } = await openBox(world, { allow: [address] });
    await lmx.call('send', { target: 'api:box', text: 'echo started$?; sleep 99', enter: true });
    await world.screenShowing('api:box', 'started0');
    await expect.poll(async () => (await world.terminal('api:box')).command).toBe('sleep');
    await world.lmx('send', 'api:box', '--keys', 'C-c');
    await world.screenShowing('api:box', /\^C\n\$/);
    expect(await curl(address)).toBe('hello');

    const [sidecar] = await helpersOf(world, 'lmx-sidecar');
    process.kill(sidecar, 'SIGKILL');
    await expect.poll(() => isAlive(sidecar)).toBe(false);
    expect(await curl(address)).toContain('its proxy stopped');

    await world.killServer();
    await world.open();
    expect(await curl(address)).toBe('hello');
    expect(await curl(other.address)).toContain('leasemux refused');
  },
);

sandboxed(
  'a ceiling narrows a list, and a released version reads a list as no network',
  async ({ world }) => {
    const [both, own] = [await webServer('127.0.0.2'), await webServer('127.0.0.2')];
    world.write(
      '.config/leasemux/leasemux.yaml',
      `profiles: { narrow: { network: { allow: ['${both.address}'] } } }`,
    );
    const { curl } = await openBox(world, { allow: ['127.0.0.2'] });
    expect(await curl(own.address)).toBe('hello');
    const store = new Store(world.state, world.socket);
    const layers = [...terminalRecords(store).values()].flatMap(({ profile }) => profile?.layers ?? []);
    store.close();
    expect(layers).toMatchObject([{ sandbox: { network: false, hosts: { allow: ['127.0.0.2'] } } }]);

    await world.lmx('config', 'set', 'agent_profile', 'narrow');
    const bot = await world.authority({ actor: 'bot' });
    const fetch = async (target, { address }) =>
      (await bot.call('run', { target, command: `curl -sS ${address}` })).output;
    await bot.call('launch', { target: 'api:less', profile: 'boxed' });
    await bot.call('launch', { target: 'api:none', profile: 'offline' });
    expect(await fetch('api:less', both)).toContain('hello');
    expect(await fetch('api:less', own)).toContain('leasemux refused');
    expect(await fetch('api:none', both)).toContain('Failed to connect');
    expect(await codeOf(fetch('api:box', own))).toBe('not_allowed');
  },
);

sandboxed("a workspace's port is forwarded while the sandbox listens on it", async ({ world }) => {
  const { run, curl } = await openBox(world, { allow: [] }, { project: { ports: ['PORT'] } });
  const port = Number(await run('echo $PORT'));
  world.write(
    'api/dev.cjs',
    "require('http').createServer((_, response) => response.end(process.argv[2])).listen(process.env.PORT, '127.0.0.1');",
  );
  const open = () => exchange(port, 'GET / HTTP/1.0\r\n\r\n');
  for (const name of ['box', 'shell', 'box']) {
    await run(`node dev.cjs ${name} & true`, `api:${name}`);
    await expect.poll(open).toMatch(new RegExp(`${name}$`));
    expect(await curl('localhost:$PORT', `api:${name}`)).toBe(name);
    await run('kill $!; wait', `api:${name}`);
    await expect.poll(async () => (await world.start(['curl', '-s', `127.0.0.1:${port}`])).status).toBe(7);
  }
});

sandboxed("a renamed terminal's requests have its new name, and end with it", async ({ world }) => {
  const [one, two] = [await webServer('127.0.0.2'), await webServer('127.0.0.2')];
  const { curl } = await openBox(world, { ask: true });
  const askers = async () => (await world.lmx('approvals')).approvals.map(({ terminal }) => terminal);
  await curl(`-m 1 ${one.address}`);
  await expect.poll(askers).toEqual(['api:box']);
  await world.lmx('rename', 'api:box', 'crate');
  await curl(`-m 1 ${two.address}`, 'api:crate');
  await expect.poll(askers).toEqual(['api:crate', 'api:crate']);
  await world.lmx('kill', 'api:crate', '--yes');
  await expect.poll(askers).toEqual([]);
});

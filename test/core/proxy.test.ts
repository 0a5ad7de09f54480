import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { limits } from '../../src/core/limits.js';
import { HostApprovals } from '../../src/core/profiles/network/host-approvals.js';
import { judgeBy } from '../../src/core/profiles/network/host-list.js';
import { sidecarJournal } from '../../src/core/profiles/sidecar-journal.js';
import { createProxy } from '../../src/core/profiles/network/proxy.js';
import { createLocalRelay } from '../../src/core/profiles/network/relay.js';
import { PROXY_SOCKET } from '../../src/core/profiles/network/relay-protocol.js';
import { proxyVariables } from '../../src/core/profiles/network/variables.js';
import { answerApprovalRequest, approvalRecords } from '../../src/core/store/approval-records.js';
import { readEvents } from '../../src/core/store/journal.js';
import { Store } from '../../src/core/store/store.js';
import { createService } from '../../src/core/system/socket-service.js';
import { exchange, freePort, serve, webServer } from '../support/servers.js';

beforeEach(() => {
  for (const name of proxyVariables) vi.stubEnv(name, '');
  return () => vi.unstubAllEnvs();
});

/** Every name resolves to 127.0.0.1, unless the test says otherwise. */
async function proxyWith(list, options) {
  const resolve = vi.fn(async () => ['127.0.0.1']);
  const judge = judgeBy([{ allow: [], deny: [], ask: false, ...list }]);
  const port = await serve(createProxy({ judge, resolve, onRefusal() {}, ...options }));
  const get = (url, rest = '\r\n') => exchange(port, `GET ${url} HTTP/1.1\r\nConnection: close\r\n${rest}`);
  const tunnel = (target) => exchange(port, `CONNECT ${target} HTTP/1.1\r\n\r\nGET / HTTP/1.0\r\n\r\n`);
  return { port, resolve, get, tunnel };
}

test('a request goes to the address that was judged, with the Host that was judged', async () => {
  const { port, requests } = await webServer();
  const proxy = await proxyWith({ allow: ['a.test', '127.0.0.1'] });
  const rest =
    'Host: other.test\r\nProxy-Authorization: x\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nbody\r\n0\r\n\r\n';
  expect(await proxy.get(`http://a.test:${port}/a/../b?c`, rest)).toMatch(/^HTTP\/1.1 200[^]*hello[^]*body/);
  expect(requests[0]).toMatchObject({ url: '/a/../b?c', headers: { host: `a.test:${port}` } });
  expect(requests[0].headers).not.toHaveProperty('proxy-authorization');
  expect(await proxy.tunnel(`a.test:${port}`)).toMatch(/^HTTP\/1.1 200 Connection[^]*hello$/);
  expect(proxy.resolve).toHaveBeenCalledTimes(2);
});

test('each request on a connection is judged', async () => {
  const { address, port, requests } = await webServer();
  const proxy = await proxyWith({ allow: [address] });
  const both = `GET http://${address}/ HTTP/1.1\r\n\r\nGET http://b.test:${port}/ HTTP/1.1\r\nConnection: close\r\n\r\n`;
  expect(await exchange(proxy.port, both)).toMatch(/^HTTP\/1.1 200[^]*HTTP\/1.1 403/);
  expect(requests).toHaveLength(1);
});

test('a refusal names the host and the remedy, and a refused name is not looked up', async () => {
  const { port, requests } = await webServer();
  const proxy = await proxyWith({ allow: ['*.a.test'], deny: ['up.a.test'] });
  expect(await proxy.tunnel(`b.test:${port}`)).toMatch(
    /^HTTP\/1.1 403 .*b\.test:\d+.*network\.allow.*add it/,
  );
  expect(await proxy.get(`http://up.a.test:${port}/`)).toMatch(
    /403[^]*\r\n\r\n[^]*up\.a\.test:\d+.*network\.deny/,
  );
  expect(proxy.resolve).not.toHaveBeenCalled();
  expect(await proxy.tunnel(`x.a.test:${port}`)).toContain(`add 127.0.0.1:${port} to`);
  expect(requests).toEqual([]);
});

test('a server that is down, or that hangs up, is reported', async () => {
  const proxy = await proxyWith({ allow: ['127.0.0.1'] });
  const rude = await serve(createServer((socket) => socket.end()));
  expect(await proxy.tunnel(`127.0.0.1:${await freePort()}`)).toMatch(/^HTTP\/1.1 502 .*ECONNREFUSED/);
  expect(await proxy.get(`http://127.0.0.1:${rude}/`)).toMatch(/^HTTP\/1.1 502 /);
});

test('a client of a tunnel can finish sending, and still receive everything', async () => {
  const port = await serve(createServer({ allowHalfOpen: true }, (socket) => socket.pipe(socket)));
  const proxy = await proxyWith({ allow: ['127.0.0.1'] });
  const data = 'x'.repeat(3_000_000);
  const answer = await exchange(proxy.port, `CONNECT 127.0.0.1:${port} HTTP/1.1\r\n\r\n${data}`, {
    end: true,
  });
  expect(answer.split('\r\n\r\n')[1]).toHaveLength(data.length);
});

test("the user's upstream proxy gets allowed requests only, with its login", async () => {
  const [upstream, direct] = [await webServer(), await webServer()];
  upstream.server.on('connect', (request, socket) => {
    upstream.requests.push(request);
    socket
      .resume()
      .end(request.url === 'a.test:443' ? 'HTTP/1.1 200 OK\r\n\r\ntunnel' : 'HTTP/1.1 407 Login\r\n\r\n');
  });
  for (const name of ['http_proxy', 'HTTPS_PROXY']) vi.stubEnv(name, `http://me:p%40ss@${upstream.address}`);
  vi.stubEnv('no_proxy', 'near.test');
  const resolve = async (name) => (name === 'a.test' ? Promise.reject(new Error('unknown')) : ['127.0.0.1']);
  const proxy = await proxyWith(
    { allow: ['a.test', 'near.test', 'inner.test', direct.address] },
    { resolve },
  );

  expect(await proxy.get('http://a.test/x')).toContain('hello');
  expect(await proxy.tunnel('a.test:443')).toMatch(/200 [^]*tunnel$/);
  expect(await proxy.tunnel('a.test:444')).toMatch(/502 .*status 407/);
  for (const refused of ['b.test:443', 'inner.test:443'])
    expect(await proxy.tunnel(refused)).toContain(' 403 ');
  for (const host of ['near.test', '127.0.0.1'])
    expect(await proxy.tunnel(`${host}:${direct.port}`)).toMatch(/hello$/);
  expect(upstream.requests.map(({ url, headers }) => [url, headers['proxy-authorization']])).toEqual(
    ['http://a.test/x', 'a.test:443', 'a.test:444'].map((url) => [url, `Basic ${btoa('me:p@ss')}`]),
  );

  vi.stubEnv('HTTPS_PROXY', `socks5://me:secret@${upstream.address}`);
  expect(await proxy.tunnel('a.test:443')).toMatch(/^HTTP\/1.1 502 (?![^]*secret).*https_proxy/);
});

test("a local port that the relay offers is still the proxy's to judge", async () => {
  const [listed, other] = [await webServer(), await webServer()];
  const [before, folder] = [process.cwd(), mkdtempSync(join(tmpdir(), 'lmx-'))];
  const judge = judgeBy([{ allow: [listed.address], deny: [], ask: false }]);
  process.chdir(folder);
  const proxy = createProxy({ judge, onRefusal() {} }).listen(PROXY_SOCKET);
  onTestFinished(() => {
    proxy.close();
    process.chdir(before);
    rmSync(folder, { recursive: true });
  });
  const get = async ({ port }) => exchange(await serve(createLocalRelay(port)), 'GET / HTTP/1.0\r\n\r\n');
  expect(await get(listed)).toMatch(/hello$/);
  expect(await get(other)).toBe('');
});

test('a service runs its program for each connection, and ends it with the terminal', async () => {
  const ended = new AbortController();
  const script = 'read -r line; echo "$WORD $line"; [ "$line" = once ] || exec sleep 99';
  const service = { argv: ['sh', '-c', script], cwd: '/', env: { WORD: 'got' } };
  const port = await serve(createService(service, ended.signal));
  const open = exchange(port, 'stay\n');
  expect(await exchange(port, 'once\n', { end: true })).toBe('got once\n');
  ended.abort();
  expect(await open).not.toContain('once');
});

const requester = { actor: 'codex', terminal: 'api:codex', workspace: '/h/api', cwd: '/h/api' };

function newStore() {
  const store = new Store(mkdtempSync(join(tmpdir(), 'lmx-')), 'server');
  onTestFinished(() => {
    store.close();
    rmSync(store.folder, { recursive: true });
  });
  return store;
}

const { signal } = new AbortController();
const destination = { host: 'a.test', port: 443 };

test('one approval admits the connections that wait for it, and no later one', async () => {
  const store = newStore();
  const approvals = new HostApprovals(store, requester);
  const waiting = [approvals.ask(destination, signal), approvals.ask(destination, signal)];
  const [{ id }, ...others] = approvalRecords(store);
  expect(others).toEqual([]);
  answerApprovalRequest(store, id, 'once');
  expect(await Promise.all(waiting)).toEqual([null, null]);
  expect(await new HostApprovals(store, requester, 0).ask(destination, signal)).toEqual({
    reason: 'pending',
    id,
  });
});

test('an approval is kept for the retry of a client that gave up', async () => {
  const store = newStore();
  const approvals = new HostApprovals(store, requester);
  const gone = new AbortController();
  const first = approvals.ask(destination, gone.signal);
  gone.abort();
  answerApprovalRequest(store, approvalRecords(store)[0].id, 'once');
  expect(await first).toMatchObject({ reason: 'pending' });
  expect(await approvals.ask(destination, signal)).toBeNull();
});

test('a permanent approval is for one actor, workspace, host and port', async () => {
  const store = newStore();
  const ask = (who, where) =>
    new HostApprovals(store, { ...requester, ...who }, 0).ask({ ...destination, ...where }, signal);
  answerApprovalRequest(store, (await ask()).id, 'always');
  expect(await ask({ terminal: 'api:other' })).toBeNull();
  for (const other of [ask({ actor: 'claude' }), ask({ workspace: '/h/web' }), ask({}, { port: 80 })])
    expect(await other).toMatchObject({ reason: 'pending' });
});

test('a program cannot flood the Inbox or the journal', async () => {
  const store = newStore();
  const approvals = new HostApprovals(store, requester, 0);
  let now = 0;
  const journal = sidecarJournal(store, requester, () => now);
  const refuse = (detail) => journal({ action: 'connect', outcome: 'not_allowed', detail });
  for (let port = 1; port < 40; port++) {
    const { reason } = await approvals.ask({ host: 'a.test', port }, signal);
    expect(reason).toBe(port > limits.pendingHosts ? 'too_many_requests' : 'pending');
    for (const detail of ['again', `port ${port}`]) refuse(detail);
  }
  expect(approvalRecords(store)).toHaveLength(limits.pendingHosts);
  now += 600_000;
  refuse('again');
  const details = readEvents(store, {}).map(({ detail }) => detail);
  expect(details.slice(limits.journalledRefusals)).toEqual([expect.stringContaining('left out'), 'again']);
  approvals.withdraw();
  expect(approvalRecords(store)).toEqual([]);
});

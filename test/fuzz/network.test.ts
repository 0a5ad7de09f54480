import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { formatDestination, parseDestination, parseHostEntry } from '../../src/core/config/host-entry.js';
import { projectFile } from '../../src/core/config/schema.js';
import { readYaml } from '../../src/core/config/yaml-reader.js';
import { judgeBy } from '../../src/core/profiles/network/host-list.js';
import { createPortForwarder } from '../../src/core/profiles/network/port-forwarder.js';
import { createProxy, parseTarget } from '../../src/core/profiles/network/proxy.js';
import { parseRelayMessage } from '../../src/core/profiles/network/relay-protocol.js';
import { exchange, freePort, serve } from '../support/servers.js';
import { answerOf, check, checkNoHang, jsonWith, mutated, soup } from './inputs.js';

const pieces = [
  'a',
  'B',
  'test',
  '.',
  '.',
  '*.',
  ':',
  '::',
  '[',
  ']',
  '80',
  '0x7f',
  '1',
  'ffff',
  '@',
  '/',
  '。',
  'xn--',
];
const host = soup(pieces, 6);

test('a host has one spelling, which is safe to print and reads back as itself', async () => {
  await check(
    host,
    (text) => {
      const destination = parseDestination(text, 80);
      if (!destination) return;
      const printed = formatDestination(destination);
      expect(printed).toMatch(/^([a-z\d_.-]+|\[[a-f\d:]+\]):\d+$/);
      expect(parseDestination(printed)).toEqual(destination);
      expect(judgeBy([{ allow: [printed], deny: [text], ask: true }])(destination)).toBe('deny');
    },
    2000,
  );
  await checkNoHang(pieces, (text) => [parseHostEntry(text), parseTarget(`http://${text}`)], {
    length: 20_000,
  });
});

test('a host list is refused in our words, or has only entries that the proxy can read', async () => {
  const entries = fc.array(host, { maxLength: 2 });
  const network = fc.oneof(
    jsonWith(['allow', 'deny', 'ask'], ['a.test']),
    fc.record({ allow: entries, deny: entries }),
  );
  await check(network, async (given) => {
    const text = JSON.stringify({ profiles: { p: { network: given } } });
    const file = await answerOf(() => readYaml('file', text, projectFile), 'config_invalid');
    const { allow = [], deny = [] } = file?.profiles.get('p').network ?? {};
    expect([...allow, ...deny].filter((entry) => !parseHostEntry(entry))).toEqual([]);
  });
});

test('whatever a client sends, a proxy that allows nothing answers with an error or hangs up', async () => {
  const resolve = vi.fn();
  // Refuses by verdict, so that no input can lead to a connection.
  const port = await serve(createProxy({ judge: () => 'unlisted', resolve, onRefusal() {} }));
  const request = fc
    .tuple(
      fc.constantFrom('CONNECT ', 'GET http://', 'POST http://', 'GET https://', 'GET /'),
      fc.oneof(host, fc.constant('a.test:80')),
    )
    .map(([start, target]) => `${start}${target} HTTP/1.1\r\nHost: a.test\r\n\r\n`);
  const noise = soup(['\r\n', 'Upgrade: a\r\nConnection: upgrade\r\n', 'Content-Length: 9\r\n', ' ', ':'], 3);
  await check(fc.oneof(request, mutated(request, noise)), async (bytes) => {
    expect(await exchange(port, bytes, { end: true })).toMatch(/^(HTTP\/1\.1 4\d\d [ -~]+\r\n|$)/);
  });
  expect(await exchange(port, `CONNECT ${'a'.repeat(70_000)}`)).toMatch(/^(HTTP\/1.1 431|$)/);
  expect(await exchange(port, 'CONNECT a.test:80 HTTP/1.1\r\n\r\n')).toContain(
    '403 leasemux refused a.test:80',
  );
  expect(resolve).not.toHaveBeenCalled();
});

test("a relay's message can name only a port of the workspace", async () => {
  const own = await freePort();
  const port = await serve(createPortForwarder([own], () => {}));
  const valid = [`listen ${own}\n`, `accept ${own}\n`];
  const noise = soup(['listen', 'accept', ' ', '\n', '0', '-', `${own}`, `${own + 1}`], 5);
  await check(fc.oneof(noise, mutated(fc.constantFrom(...valid), noise)), async (line) => {
    expect(parseRelayMessage(line, [own]) !== undefined).toBe(valid.includes(line));
    expect(await exchange(port, line, { end: true })).toBe('');
  });
  // The forwarder hangs up by itself on these.
  for (const line of [`listen ${own + 1}\n`, `accept ${own}\n`, 'x'.repeat(99)])
    expect(await exchange(port, line)).toBe('');
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDestination, parseHostEntry } from '../../src/core/config/host-entry.js';
import { projectFile } from '../../src/core/config/schema.js';
import { readYaml } from '../../src/core/config/yaml-reader.js';
import { isPublicAddress } from '../../src/core/profiles/network/addresses.js';
import { judgeAddresses } from '../../src/core/profiles/network/admission.js';
import { judgeBy, networkAccessOf } from '../../src/core/profiles/network/host-list.js';
import {
  allowedLocalPorts,
  relayVariables,
  upstreamVariables,
} from '../../src/core/profiles/network/variables.js';
import { isAtLeastAsConfined } from '../../src/core/profiles/sandbox/confinement.js';
import { layerWith } from '../support/layers.js';

const listOf = (given) => ({ allow: [], deny: [], ask: false, ...given });

test.for([
  ['A.Test.', 'a.test', null],
  ['bücher.test:443', 'xn--bcher-kva.test', 443],
  ['0x7f.1:80', '127.0.0.1', 80],
  ['2130706433', '127.0.0.1', null],
  ['[::ffff:10.0.0.1]:8', '10.0.0.1', 8],
  ['0:0::1', '::1', null],
  ['[FE80::1]', 'fe80::1', null],
])('%s is the host %s', ([text, host, port]) => {
  expect(parseHostEntry(text)).toEqual({ host, port, wildcard: false });
});

test.for(
  '|*|*.|a*.test|a.*.test|*.10.0.0.1|a..test|a.test:|a.test:0|a.test:65536|u@a.test|a.test/x|[a.test]|a b|a%2etest|1.2.3.4.5'.split(
    '|',
  ),
)('"%s" is not a host', (text) => expect(parseHostEntry(text)).toBeUndefined());

test.for([
  ['a.test:1', 'allow'],
  ['x.a.test:1', 'unlisted'],
  ['xa.test:1', 'unlisted'],
  ['b.test:1', 'unlisted'],
  ['xb.test:1', 'unlisted'],
  ['x.y.b.test:1', 'allow'],
  ['UP.b.test.:1', 'deny'],
  ['c.test:443', 'allow'],
  ['c.test:80', 'unlisted'],
  ['a.test:22', 'deny'],
])('%s: %s', ([text, verdict]) => {
  const list = listOf({ allow: ['a.test', '*.b.test', 'c.test:443'], deny: ['up.b.test', 'a.test:22'] });
  expect(judgeBy([list])(parseDestination(text))).toBe(verdict);
  expect(judgeBy([{ ...list, ask: true }])(parseDestination(text))).toBe(verdict.replace('unlisted', 'ask'));
});

test('a stored deny entry that this version cannot read refuses everything', () => {
  expect(judgeBy([listOf({ allow: ['a.test'], deny: ['10.0.0.0/8'] })])({ host: 'a.test', port: 1 })).toBe(
    'deny',
  );
});

test('only addresses on the internet are public', () => {
  const local =
    `0.0.0.0 127.9.9.9 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255
    :: ::1 fe80::1 fd00::1 ff02::1 ::ffff:a00:1 ::a00:1 64:ff9b::a00:1 2002:a00:1::`.split(/\s+/);
  const outside = ['11.0.0.1', '172.32.0.1', '2a00::1', '64:ff9b::b00:1'];
  expect([...local, ...outside].filter(isPublicAddress)).toEqual(outside);
});

test.for([
  [['11.0.0.1'], ['11.0.0.1']],
  [['10.0.0.1'], { reason: 'private_address', address: '10.0.0.1' }],
  [['10.0.0.1', '11.0.0.1'], ['11.0.0.1']],
  [['::1', '10.0.0.2'], ['10.0.0.2']],
  [['10.0.0.3'], { reason: 'private_address', address: '10.0.0.3' }],
  [['11.0.0.1', '11.0.0.2'], { reason: 'denied_address', address: '11.0.0.2' }],
  [['11.0.0.9'], { reason: 'private_address', address: '11.0.0.9' }],
])('a name that resolves to %j', ([addresses, expected]) => {
  const judge = judgeBy([listOf({ allow: ['10.0.0.2', '10.0.0.3:81'], deny: ['11.0.0.2'], ask: true })]);
  expect(judgeAddresses(judge, addresses, 80, ['11.0.0.9'])).toEqual(expected);
});

test("loopback is the sandbox's own, unless a list allows the host's", () => {
  const lists = [listOf({ allow: ['127.0.0.1:8080', '127.0.0.1:9090'], deny: ['127.0.0.1:9090'] })];
  expect(relayVariables([listOf({})], []).no_proxy).toBe('localhost,127.0.0.1,::1');
  expect(relayVariables(lists, []).no_proxy).toBe('localhost,::1');
  expect(allowedLocalPorts(lists)).toEqual([8080]);
  expect(relayVariables(lists, [8080, 9090]).no_proxy).toBe('localhost,127.0.0.1,::1');
});

test('an upstream proxy without a scheme speaks HTTP', () => {
  expect(upstreamVariables({ HTTPS_PROXY: 'proxy.test:3128', no_proxy: 'a.test', PATH: '/bin' })).toEqual({
    HTTPS_PROXY: 'http://proxy.test:3128',
    no_proxy: 'a.test',
  });
});

test.for([
  ['[a.test]', 'Put the hosts under `allow`'],
  ['{ allow: [https://a.test] }', 'Leave out the scheme'],
  ['{ allow: [10.0.0.0/8] }', 'ranges are not supported'],
  ["{ allow: '*' }", 'network: true'],
  ["{ deny: 'a.test, b.test' }", 'one host in each item'],
  ['{ alow: [a.test] }', 'allow'],
])('network: %s is an error that says what to write', async ([text, hint]) => {
  await expect(readYaml('file', `profiles: { p: { network: ${text} } }`, projectFile)).rejects.toMatchObject({
    code: 'config_invalid',
    hint: expect.stringContaining(hint),
  });
});

const entry = fc
  .tuple(
    fc.constantFrom('a.test', '*.test', '*.a.test', 'x.a.test', '10.0.0.1', '11.0.0.1'),
    fc.constantFrom('', '', ':80', ':443'),
  )
  .map((parts) => parts.join(''));
const hosts = fc.record({
  allow: fc.array(entry, { maxLength: 3 }),
  deny: fc.array(entry, { maxLength: 1 }),
  ask: fc.boolean(),
});
const layer = fc
  .oneof(
    { weight: 8, arbitrary: fc.record({ network: fc.constant(false), hosts }) },
    fc.record({ network: fc.boolean() }),
  )
  .map((given) => layerWith({ mode: 'read-only', ...given }));
const layers = fc.array(layer, { minLength: 1, maxLength: 2 });
const of = (given) => ({ root: '/h/api', home: '/h', layers: given });

const addresses = ['10.0.0.1', '10.0.0.2', '11.0.0.1', '11.0.0.2'];
const names = ['a.test', 'b.test', 'x.a.test', 'y.a.test', 'y.x.a.test', 'test', 'other'];

/** For every kind of connection: 0 if it is refused, 1 if the user is asked, and 2 if it is allowed. */
function reach(given) {
  const access = networkAccessOf(given);
  const judge = Array.isArray(access) ? judgeBy(access) : () => (access ? 'allow' : 'deny');
  const rank = (host, port) => ['ask', 'allow'].indexOf(judge({ host, port })) + 1;
  return [80, 443, 22].flatMap((port) => [
    ...addresses.map((address) => rank(address, port)),
    ...names.flatMap((name) =>
      addresses.map((address) =>
        Array.isArray(judgeAddresses(judge, [address], port, [])) ? rank(name, port) : 0,
      ),
    ),
  ]);
}

function reachesNoMore(one, other) {
  const limit = reach(other);
  return reach(one).every((rank, index) => rank <= limit[index]);
}

test('adding a layer never widens the network, wherever it is added', () => {
  fc.assert(
    fc.property(layers, layer, fc.nat(2), (before, added, index) => {
      const after = before.toSpliced(index, 0, added);
      expect(reachesNoMore(after, before)).toBe(true);
      expect(isAtLeastAsConfined(of(after), of(before))).toBe(true);
    }),
  );
});

test('a terminal that counts as at least as confined reaches no more', () => {
  const pairs = fc.sample(fc.tuple(layers, layers), 600);
  const confined = pairs.filter(([terminal, agent]) => isAtLeastAsConfined(of(terminal), of(agent)));
  expect(confined.length).toBeGreaterThan(100);
  expect(confined.filter(([terminal, agent]) => !reachesNoMore(terminal, agent))).toEqual([]);
});

test.for([
  [{ allow: ['x.a.test:443'] }, { allow: ['*.a.test'] }, true],
  [{ allow: ['*.a.test'] }, { allow: ['*.test'], deny: ['b.test'] }, true],
  [{ allow: ['*.test'] }, { allow: ['*.test'], deny: ['b.test'] }, false],
  [{ ask: true }, { allow: ['a.test'] }, false],
  [{ allow: ['a.test'] }, { ask: true }, false],
  [{ allow: ['a.test'] }, { allow: ['a.test'], deny: ['11.0.0.1'] }, false],
])('%j is within %j: %s', ([terminal, agent, expected]) => {
  const confined = (list) => of([layerWith({ network: false, hosts: listOf(list) })]);
  expect(isAtLeastAsConfined(confined(terminal), confined(agent))).toBe(expected);
});

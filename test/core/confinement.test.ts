import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  accessAt,
  isAtLeastAsConfined,
  isConfining,
  isHiddenVariable,
  summarise,
} from '../../src/core/profiles/sandbox/confinement.js';
import { layerWith } from '../support/layers.js';

const of = (...layers) => ({ root: '/h/api', home: '/h', layers: layers.map(layerWith) });
const writing = { mode: 'workspace-write' };
const mount = (path, access) => ({ mounts: [{ path, access }] });

test.for([
  [{ mode: 'read-only' }, true],
  [{ network: false }, true],
  [{ hide: ['/h/a'] }, true],
  [{ hideVariables: ['AWS_*'] }, true],
  [{ maxProcesses: 9 }, true],
  [mount('/h/a', 'read'), true],
  [mount('/h/a', 'write'), false],
  [{ show: ['/h/a'] }, false],
  [{}, false],
])('%j confines: %s', ([layer, expected]) => {
  expect(isConfining(of(layer))).toBe(expected);
});

test.for([
  [[], '/h/.ssh/key', 'write'],
  [[{ mode: 'read-only' }], '/h/api/a', 'read'],
  [[writing], '/h/api/a', 'write'],
  [[writing], '/h/api2', 'read'],
  [[writing], '/tmp/a', 'none'],
  [[{ network: false }], '/h/.ssh/key', 'none'],
  [[{ ...writing, ...mount('/h', 'write') }], '/h/.ssh/key', 'none'],
  [[{ ...writing, show: ['/h/.ssh'] }], '/h/.ssh/key', 'read'],
  [[{ ...writing, show: ['/h/.ssh'] }, {}], '/h/.ssh/key', 'read'],
  [[{ ...writing, show: ['/h/.ssh'] }, writing], '/h/.ssh/key', 'none'],
  [[{ ...writing, ...mount('/h/.npm', 'write') }, writing], '/h/.npm', 'read'],
  [[{ ...writing, ...mount('/h/api', 'read') }], '/h/api/a', 'read'],
  [[{ ...writing, hide: ['/h/api/a'], show: ['/h/api/a/b'] }], '/h/api/a/b/c', 'write'],
  [[{ ...writing, hide: ['/h/api/a'], show: ['/h/api/a'] }], '/h/api/a', 'none'],
  [[{ ...writing, hide: ['/h'] }], '/h/api', 'none'],
  [[{ ...writing, show: ['/run/a'] }], '/run/a', 'none'],
  [[writing], '/run/media/disk', 'read'],
])('under %j, access to %s is %s', ([layers, path, expected]) => {
  expect(accessAt(of(...layers), path)).toBe(expected);
});

test('a summary has the strictest of each setting', () => {
  const layers = [
    { ...writing, hideVariables: ['A'], maxProcesses: 9 },
    { network: false, hideVariables: ['A', 'B*'], maxProcesses: 99 },
  ];
  expect(summarise(of(...layers))).toEqual({
    mode: 'workspace-write',
    network: false,
    hideVariables: ['A', 'B*'],
    maxProcesses: 9,
  });
});

test('a glob matches whole names, and only its stars are special', () => {
  const confinement = of({ hideVariables: ['AWS_*', '*_KEY*_ID', 'A.B', 'X*X'] });
  const names = ['AWS_', 'AWS_KEY', 'MY_AWS_KEY', 'A_KEY_ID', 'A_KEY_IDS', 'A.B', 'A_B', 'X', 'XX'];
  expect(names.filter((name) => isHiddenVariable(confinement, name)).join(' ')).toBe(
    'AWS_ AWS_KEY A_KEY_ID A.B XX',
  );
});

const pems = { ...writing, hide: ['/h/api/*.pem'], hidePatterns: [{ base: '/h/api', glob: '*.pem' }] };
const showing = (base) => ({ ...writing, showPatterns: [{ base, glob: '**/*.pub' }] });
const secrets = { ...writing, hide: ['/h/api/secrets'] };

test.for([
  ['the same patterns', [pems], [pems], true],
  ['the same patterns, and less besides', [{ ...pems, network: false }], [pems], true],
  ['no patterns', [writing], [pems], false],
  ['a pattern that was taken literally', [{ ...writing, hide: pems.hide }], [pems], false],
  ['an exception to the patterns', [{ ...pems, show: ['/h/api/a.pem'] }], [pems], false],
  ['a pattern that may show credentials', [showing('/h')], [writing], false],
  ['a pattern that shows only the workspace', [showing('/h/api')], [writing], true],
  ['a pattern that may show a hidden file', [{ ...secrets, ...showing('/h/api') }], [secrets], false],
  ['the same show pattern', [showing('/h')], [showing('/h')], true],
])('a terminal with %s', ([, terminal, agent, expected]) => {
  expect(isAtLeastAsConfined(of(...terminal), of(...agent))).toBe(expected);
});

const places = '/ /h /h/api /h/api/a /h/api/a/b /h/api2 /h/.ssh /h/.ssh/a /tmp /tmp/a /run/a'.split(' ');
const others = ['/sys', '/h/.aws', '/dev/shm', '/run/media'];
const paths = [...places, ...others].flatMap((path) => [path, `${path.replace(/\/$/, '')}/other`]);
const names = ['A', 'AB', 'AZ', 'ABZ', 'B', 'ZB', 'Z'];
const few = (item) => fc.array(item, { maxLength: 2 });
const place = fc.constantFrom(...places);
const layer = fc.record({
  mode: fc.constantFrom('read-only', 'workspace-write', 'full-access'),
  network: fc.boolean(),
  mounts: few(fc.record({ path: place, access: fc.constantFrom('read', 'write') })),
  hide: few(place),
  show: few(place),
  hideVariables: few(fc.constantFrom('A', 'A*', 'AB*', '*B', '*')),
  maxProcesses: fc.constantFrom(null, 8, 64),
});
const confinement = fc.record({ root: place, home: fc.constant('/h'), layers: few(layer) });

const rank = (given, path) => ['none', 'read', 'write'].indexOf(accessAt(given, path));
const cap = (given) => summarise(given).maxProcesses ?? Infinity;
const givesNoMore = (one, other) =>
  paths.every((path) => rank(one, path) <= rank(other, path)) &&
  names.every((name) => isHiddenVariable(one, name) >= isHiddenVariable(other, name)) &&
  summarise(one).network <= summarise(other).network &&
  cap(one) <= cap(other);

test('adding a layer never widens, wherever it is added', () => {
  fc.assert(
    fc.property(confinement, layer, fc.nat(2), (before, added, index) => {
      const after = { ...before, layers: before.layers.toSpliced(index, 0, added) };
      expect(givesNoMore(after, before)).toBe(true);
      expect(isAtLeastAsConfined(after, before)).toBe(true);
    }),
  );
});

test('a terminal is at least as confined exactly when it gives no more', () => {
  // With the other settings equal, the paths decide.
  const pathsOnly = confinement.map((given) => ({
    ...given,
    layers: given.layers.map((one) => ({ ...one, network: true, hideVariables: [], maxProcesses: null })),
  }));
  const pair = fc.oneof(fc.tuple(confinement, confinement), fc.tuple(pathsOnly, pathsOnly));
  fc.assert(
    fc.property(pair, ([terminal, agent]) => {
      expect(isAtLeastAsConfined(terminal, agent)).toBe(givesNoMore(terminal, agent));
    }),
    { numRuns: 500 },
  );
});

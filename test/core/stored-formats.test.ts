// Each fixture was written by real commands of its format's release, and never changes.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { approvalRecords } from '../../src/core/store/approval-records.js';
import { claimFenceBlock } from '../../src/core/store/fence-blocks.js';
import { readEvents } from '../../src/core/store/journal.js';
import { migrations } from '../../src/core/store/migrations.js';
import { savedWorkspaces } from '../../src/core/store/saved-workspaces.js';
import { Store } from '../../src/core/store/store.js';
import { terminalRecords } from '../../src/core/store/terminal-records.js';
import { trustRecords } from '../../src/core/store/trust-records.js';
import { workspaceRecords } from '../../src/core/store/workspace-records.js';
import { project, test } from '../support/world.js';

const folder = `${project}/test/fixtures/stores`;
const fixtures = readdirSync(folder);
const [SERVER, ROOT] = ['/srv/socket', '/srv/home/api'];

const schemaOf = (store) => store.all('SELECT name, sql FROM sqlite_schema ORDER BY name');

test('there is a fixture for each format', () => {
  expect(fixtures.toSorted()).toEqual(migrations.map((_, index) => `format-${index + 1}.db`).toSorted());
});

test.for(fixtures)('%s opens whole', (name, { world }) => {
  world.write(`${world.state}/leasemux.db`, readFileSync(`${folder}/${name}`));
  const [store, fresh] = [new Store(world.state, SERVER), new Store(world.dir('fresh'), SERVER)];
  onTestFinished(() => [store, fresh].forEach((one) => one.close()));

  // So a released migration cannot be edited unnoticed.
  expect(schemaOf(store)).toEqual(schemaOf(fresh));
  expect(workspaceRecords(store)).toMatchObject([
    { name: 'web', closed: true },
    { name: 'api', root: ROOT, closed: false },
  ]);
  const [{ windows }] = savedWorkspaces(store);
  expect(windows.map(({ panes }) => panes.map((pane) => pane.name))).toEqual([['shell', 'logs'], ['work']]);
  expect(windows[1].panes[0].record.profile.layers).toMatchObject([
    { name: 'careful', commands: { ask: [{ command: 'git push' }] } },
  ]);
  expect([...terminalRecords(store).values()].map(({ owner }) => owner)).toEqual(Array(4).fill('you'));
  expect(approvalRecords(store)).toMatchObject([{ state: 'always', actor: 'reviewer', command: 'git push' }]);
  expect(trustRecords(store, ROOT, ROOT)).toMatchObject([{ content: expect.stringContaining('careful') }]);
  expect(readEvents(store, { actor: 'reviewer' })).toMatchObject([
    { action: 'run', outcome: 'approval_required', command: 'git push' },
    { action: 'acquire', fence: 1001 },
    { action: 'send', terminal: 'api:shell', length: 11 },
  ]);
  expect(readEvents(store, {})).toHaveLength(11);
  expect(store.all('SELECT id, answer FROM operations')).toEqual([
    { id: 'first-send', answer: '{"result":{"outcome":"submitted"}}' },
  ]);
  expect(store.all('SELECT topic FROM terminal_notes')).toHaveLength(2);
  expect(claimFenceBlock(store, -1)).toBe(3);
});

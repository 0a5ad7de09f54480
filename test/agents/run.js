// Drives the real agents through the built CLI, against a mock model. Usage: run.js [--unattended] [AGENT…]
// With --unattended, only that step runs.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { agents } from './agents.js';
import { install } from './install.js';
import { stepsFor } from './steps.js';

const args = process.argv.slice(2);
const flags = args[0] === '--unattended' ? args.splice(0, 1) : [];
const steps = stepsFor(...flags);

function exitWithError(message) {
  console.error(message);
  process.exit(2);
}

/**
 * Runs a program with loopback as its only network, so that no agent can reach a real model. It also has
 * its own PID namespace, so all its processes end with it.
 */
function isolated(argv, env) {
  const namespaces = ['--map-root-user', '--net', '--pid', '--mount-proc', '--kill-child'];
  // The shell stays as PID 1, to reap orphaned processes.
  const script = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && "$@"; exit $?';
  return spawnSync('unshare', [...namespaces, 'sh', '-c', script, 'sh', ...argv], { env, stdio: 'inherit' });
}

/** The result of each step that was reached. */
function tryAgent(name) {
  const PATH = [install(name), dirname(process.execPath), process.env.PATH].join(':');
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'lmx-agent-')));
  const results = join(root, 'results.json');
  try {
    isolated([process.execPath, join(import.meta.dirname, 'trial.js'), name, root, results, ...flags], {
      PATH,
    });
    return existsSync(results) ? JSON.parse(readFileSync(results, 'utf8')) : {};
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
}

function printTable(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const line = (row) => row.map((cell, column) => cell.padEnd(widths[column])).join('  ');
  console.log(`\n${rows.map((row) => line(row).trimEnd()).join('\n')}`);
}

const names = args.length > 0 ? args : Object.keys(agents);
const unknownName = names.find((name) => !Object.hasOwn(agents, name));
if (unknownName !== undefined)
  exitWithError(`Unknown agent "${unknownName}". Choose from: ${Object.keys(agents).join(', ')}`);
if (parseInt(process.versions.node, 10) < 22)
  exitWithError('The agents need Node 22 or later. Run this with one.');
if (isolated(['true'], { PATH: process.env.PATH }).status !== 0) {
  exitWithError('Cannot make an empty network namespace. That needs Linux, unshare, ip and user namespaces.');
}

const rows = names.map((name) => {
  const results = tryAgent(name);
  return [name, agents[name].version, ...Object.keys(steps).map((step) => results[step] ?? 'not run')];
});
printTable([['agent', 'version', ...Object.keys(steps)], ...rows]);
process.exitCode = rows.every((row) => row.slice(2).every((result) => ['pass', 'n/a'].includes(result)))
  ? 0
  : 1;

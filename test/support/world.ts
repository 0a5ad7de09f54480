import { spawn } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { test as base, expect, vi } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { processes } from '../../src/core/system/processes.js';
import { forcedBuild, isMacos } from './macos/platform.js';
import { startInTerminal } from './pty.js';
import { endWatchers } from './watchers.js';
import { processTree, sendSignal } from '../../src/core/system/terminate.js';
import { pollFor } from '../../src/core/system/waiting.js';

export const project = resolve(import.meta.dirname, '../..');
const build = forcedBuild ?? project;
export const lmxArgv = [process.execPath, process.env.LEASEMUX_TEST_BIN ?? join(build, 'bin/lmx.js')];

export const isAlive = (pid) => processes.inspect(Number(pid))?.zombie === false;

/** A home directory, a tmux server and an environment that no other test shares. */
export class World {
  root = realpathSync(mkdtempSync(join(tmpdir(), 'lmx-')));
  home = join(this.root, 'home');
  socket = join(this.root, 'socket');
  state = join(this.home, '.local/state/leasemux');
  cleanups = [];
  env = {
    HOME: this.home,
    // Node's folder comes last, because it may also have a tmux other than the one under test.
    PATH: `${this.root}/bin:${process.env.PATH}:${dirname(process.execPath)}`,
    SHELL: findProgram('bash', process.env),
    TERM: 'xterm-256color',
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    LEASEMUX_SOCKET: this.socket,
    // Even a call that names no socket cannot reach the user's server.
    TMUX_TMPDIR: this.root,
  };

  constructor() {
    this.write('.bashrc', "PS1='$ '\n");
    // Without these, each new fish spends seconds of CPU time on parsing manual pages.
    for (const folder of ['.local/share', '.cache']) this.dir(`${folder}/fish/generated_completions`);
    // Default shells are login shells, and /etc/profile may replace PATH.
    const keepPrograms = `case $PATH in *${this.root}/bin*) ;; *) PATH=${this.root}/bin:$PATH ;; esac`;
    this.write('.profile', `${keepPrograms}\n[ -z "$BASH_VERSION" ] || . ~/.bashrc\n`);
    this.program('lmx', `exec ${lmxArgv.map((word) => `'${word}'`).join(' ')} "$@"`);
  }

  path = (relative) => resolve(this.home, relative);
  readFile = (relative) => (existsSync(this.path(relative)) ? readFileSync(this.path(relative), 'utf8') : '');

  write(relative, content = '', mode = 0o644) {
    mkdirSync(dirname(this.path(relative)), { recursive: true });
    writeFileSync(this.path(relative), content, { mode });
    return this.path(relative);
  }

  dir(relative) {
    mkdirSync(this.path(relative), { recursive: true });
    return this.path(relative);
  }

  /** A shell script, first on PATH. */
  program = (name, body) => this.write(`${this.root}/bin/${name}`, `#!/bin/sh\n${body}\n`, 0o755);

  start([program, ...args], { env = {}, cwd = this.home, input = '' } = {}) {
    const child = spawn(program, args, { env: { ...this.env, ...env }, cwd });
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (data) => (output.stdout += data));
    child.stderr.setEncoding('utf8').on('data', (data) => (output.stderr += data));
    child.stdin.on('error', () => {}).end(input);
    this.cleanups.push(() => child.kill('SIGKILL'));
    const finished = new Promise((done) => child.on('close', (status) => done({ status, ...output })));
    return Object.assign(finished, { child, output });
  }

  /** The built CLI: its status and output. */
  cli = (args, options) => this.start([...lmxArgv, ...args], options);

  /** The built CLI's JSON. A failure rejects with the error and its exit `status`. */
  async lmx(...args) {
    const options = typeof args.at(-1) === 'object' ? args.pop() : {};
    const { status, stdout, stderr } = await this.cli(['--json', ...args], options);
    if (!stdout) throw new Error(`lmx ${args.join(' ')} printed no JSON: ${stderr}`);
    const answer = JSON.parse(stdout);
    if (answer.error) throw Object.assign(new Error(), answer.error, { status });
    return answer;
  }

  as =
    (actor) =>
    (...args) =>
      this.lmx('--as', actor, ...args);

  /** The built library, in this process. */
  async authority(options) {
    const { createAuthority } = await import(join(build, 'dist/index.js'));
    const authority = createAuthority({ env: this.env, cwd: this.home, ...options });
    this.cleanups.push(() => authority.close());
    return authority;
  }

  async tmux(...args) {
    const { status, stdout, stderr } = await this.start(['tmux', '-u', '-S', this.socket, ...args]);
    if (status !== 0) throw new Error(`tmux ${args.join(' ')}: ${stderr}`);
    return stdout.replace(/\n$/, '');
  }

  ask = (target, format) => this.tmux('display', '-p', '-t', target, format);
  sessions = async () =>
    (await this.tmux('ls', '-F', '#{session_name}').catch(() => '')).split('\n').filter(Boolean);

  async killServer() {
    const pid = await this.tmux('display', '-p', '#{pid}');
    process.kill(Number(pid), 'SIGKILL');
    await expect.poll(() => isAlive(pid)).toBe(false);
  }

  async git(directory, ...args) {
    const { status, stdout, stderr } = await this.start(
      ['git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args],
      { cwd: this.dir(directory) },
    );
    if (status !== 0) throw new Error(stderr);
    return stdout.trim();
  }

  /** Opens a new workspace, and waits for its prompt. */
  async open(name = 'api') {
    const { workspace } = await this.lmx('open', this.dir(name));
    await this.screenShowing(`${workspace.name}:shell`, /\S/);
    return workspace;
  }

  terminal = async (target) => (await this.lmx('ls', target)).workspaces[0].terminals[0];
  lease = async (target) => (await this.lmx('lease', 'show', target)).lease;
  events = async (...args) => (await this.lmx('log', ...args)).events;

  async screenShowing(target, expected) {
    let text;
    await expect.poll(async () => (text = (await this.lmx('read', target)).text)).toMatch(expected);
    return text;
  }

  /** A terminal whose program keeps every byte that it receives. With `byLine`, it gets them at each Enter. */
  async sink(address, { byLine = false } = {}) {
    const file = this.path(`${address}.received`);
    const { terminal } = await this.lmx(
      'launch',
      address,
      '--',
      'sh',
      '-c',
      `stty raw -echo ${byLine ? 'icanon eol ^M' : ''}; exec cat >"$0"`,
      file,
    );
    await expect.poll(() => existsSync(file)).toBe(true);
    const received = () => this.readFile(file);
    return { ...terminal, received, gets: (expected) => expect.poll(received).toBe(expected) };
  }

  inTerminal(argv, { env = {}, cwd = this.home, ...size } = {}) {
    const terminal = startInTerminal(argv, { env: { ...this.env, ...env }, cwd, ...size });
    this.cleanups.push(() => terminal.kill());
    return terminal;
  }

  async openTui(options) {
    const tui = this.inTerminal(lmxArgv, options);
    // On a busy machine the first frame has no rows yet, and a key would find nothing selected.
    await tui.sees(/^(?![^]*Loading…)[^]*(leasemux|Terminals)/);
    return tui;
  }

  /** A person at a plain tmux client, looking at the pane. */
  async attach(paneId) {
    const clients = async () =>
      (await this.tmux('list-clients', '-F', '#{pane_id}')).split('\n').filter((id) => id === paneId).length;
    // A test types faster than any person, and tmux would take that for a paste and skip its bindings.
    await this.tmux('set', '-g', 'assume-paste-time', '0');
    const before = await clients();
    const client = this.inTerminal(['tmux', '-u', '-S', this.socket, 'attach', '-t', paneId]);
    await expect.poll(clients).toBe(before + 1);
    return client;
  }

  async close() {
    for (const cleanup of this.cleanups) await cleanup();
    const server = await this.tmux('display', '-p', '#{pid}').catch(() => null);
    // Not kill-server: a shell that is hung up on writes its history while the home is being removed.
    const tree = server ? processTree([Number(server)]) : [];
    for (const { pid } of tree) sendSignal(pid, 'SIGKILL');
    await pollFor(() => !tree.some(({ pid }) => isAlive(pid)), { timeoutMs: 10_000 });
    await endWatchers(this);
    // A save that tmux's hook started may outlive the server, and write for a moment longer.
    const remove = () => rmSync(this.root, { recursive: true, force: true });
    await vi.waitFor(remove, { timeout: 10_000 });
  }
}

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- vitest finds a fixture's needs in this pattern
  world: async ({}, use) => {
    const world = new World();
    await use(world);
    await world.close();
  },
});

export const testOnLinux = test.skipIf(isMacos);

const linuxPrograms = ['bwrap', 'prlimit'];

/** Skipped by name where a program is missing. In CI it runs regardless, and so fails, if the system can have it. */
export const testWith = (...programs) =>
  test.skipIf(
    programs.some(
      (program) =>
        (isMacos && linuxPrograms.includes(program)) ||
        (!process.env.CI && !findProgram(program, process.env)),
    ),
  );

/** The error of a call that must fail. */
export const failureOf = (call) =>
  call.then(
    (result) => Promise.reject(new Error(`Expected a failure, got ${JSON.stringify(result)}`)),
    (error) => error,
  );

export const codeOf = async (call) => (await failureOf(call)).code;

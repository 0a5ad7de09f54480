import { once } from 'node:events';
import {
  chmodSync,
  cpSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { describe, expect } from 'vitest';
import { probeSandbox, requireSupportedPlatform } from '../../src/core/profiles/sandbox/availability.js';
import { sandboxArgv } from '../../src/core/profiles/sandbox/bubblewrap.js';
import { processTree } from '../../src/core/system/terminate.js';
import { layerWith } from '../support/layers.js';
import { failureOf, isAlive, testWith } from '../support/world.js';

const test = testWith('bwrap');
const isRoot = process.getuid() === 0;

const NODE_CONNECTS = `const to = process.argv[1];
  require('net').connect(...(+to ? [+to, '127.0.0.1'] : [to]), () => process.exit(0)).on('error', () => process.exit(1))`;
const connect = (address) => `node -e "${NODE_CONNECTS}" ${address}`;
const COMMIT =
  'echo x >new && git add new && git -c user.name=T -c user.email=t@example.com commit -qm inside';

function sandbox(world, { layers = [{}], root = 'api', ...options } = {}) {
  const confinement = {
    root: world.dir(root),
    home: world.home,
    layers: layers.map((layer) => layerWith({ mode: 'workspace-write', ...layer })),
  };
  const argv = (words) =>
    sandboxArgv(confinement, {
      env: world.env,
      cwd: confinement.root,
      argv: words,
      unreachable: [world.socket, world.state],
      readOnly: [],
      shared: [],
      filterPath: join(world.state, 'filter'),
      ...options,
    });
  const run = (script) => world.start(argv(['sh', '-c', script]));

  /** Runs the scripts in one sandbox, and expects exactly those in `succeeding` to exit with 0. */
  async function runAll(scripts, succeeding) {
    const each = 'for script; do sh -c "$script" >/dev/null; echo $?; done';
    const { stdout, stderr } = await world.start(argv(['sh', '-c', each, 'sh', ...scripts]));
    const statuses = stdout.split('\n').filter(Boolean);
    expect(statuses, stderr).toHaveLength(scripts.length);
    const succeeded = scripts.filter((_, index) => statuses[index] === '0');
    expect(succeeded, stderr).toEqual(succeeding);
  }

  /** Each `cannot` must fail in the sandbox and succeed outside it, so that only the sandbox can be the cause. */
  async function expects({ can = [], cannot = [] }) {
    if (can.length > 0) await runAll(can, can);
    for (const script of cannot) {
      const control = await onCopyOf(world, () =>
        world.start(['sh', '-c', script], { cwd: confinement.root }),
      );
      expect(control.status, `unconfined: ${script}\n${control.stderr}`).toBe(0);
    }
    if (cannot.length > 0) await runAll(cannot, []);
  }
  return { argv, run, runAll, expects };
}

/** Runs `work` with a disposable copy of the world's files at the same paths, then restores the originals. */
async function onCopyOf({ root }, work) {
  const original = `${root}.original`;
  // A socket cannot be copied, but a hard link to it reaches the same server.
  const copyUnlessSocket = (from, to) => {
    if (!lstatSync(from).isSocket()) return true;
    linkSync(from, to);
    return false;
  };
  renameSync(root, original);
  try {
    cpSync(original, root, { recursive: true, verbatimSymlinks: true, filter: copyUnlessSocket });
    return await work();
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    renameSync(original, root);
  }
}

async function listen(world, ...address) {
  const server = createServer((client) => client.destroy()).listen(...address);
  world.cleanups.push(() => server.close());
  await once(server, 'listening');
  return server.address().port ?? server.address();
}

async function repository(world, folder = 'api') {
  await world.git(folder, 'init', '-q');
  world.write(`${folder}/tracked`);
  await world.git(folder, 'add', '.');
  await world.git(folder, 'commit', '-qm', 'first');
}

async function pane(world, argv) {
  const start = ['new-session', '-d', '--', ...argv, ';', 'set', '-g', 'remain-on-exit', 'on'];
  await world.tmux('-f', '/dev/null', ...start);
  const ask = (format) => world.ask('%0', format);
  // tmux can miss a SIGCHLD. The next one makes it collect every status.
  const status = () => world.tmux('run-shell', 'true').then(() => ask('#{pane_dead_status}'));
  return {
    press: (...keys) => world.tmux('send-keys', '-t', '%0', ...keys),
    sees: (text) => expect.poll(() => world.tmux('capture-pane', '-p', '-t', '%0')).toMatch(text),
    runs: (name) => expect.poll(() => ask('#{pane_current_command}')).toBe(name),
    exitsWith: (expected) => expect.poll(status).toBe(String(expected)),
  };
}

test('each mode writes where it says', async ({ world }) => {
  world.write('notes');
  const [read, inside, outside] = ['cat ~/notes', 'touch made', 'touch ~/made'];
  await sandbox(world, { layers: [{ mode: 'read-only' }] }).expects({
    can: [read],
    cannot: [inside, outside],
  });
  await sandbox(world).expects({ can: [read, inside], cannot: [outside] });
  await sandbox(world, { layers: [{ mode: 'full-access', network: false }] }).expects({
    can: [read, inside, outside],
  });
  expect(readdirSync(world.home)).toContain('made');
});

test('a mount widens its own layer, and no other', async ({ world }) => {
  const mounts = [
    { path: world.dir('cache'), access: 'write' },
    { path: world.dir('api/lib/vendor'), access: 'read' },
    { path: world.path('absent'), access: 'write' },
  ];
  await sandbox(world, { layers: [{ mounts }] }).expects({
    can: ['touch ~/cache/a', 'touch lib/a'],
    cannot: ['touch lib/vendor/a', 'mv lib moved'],
  });
  await sandbox(world, { layers: [{ mounts }, {}] }).expects({ cannot: ['touch ~/cache/b'] });
});

test('hidden and shown paths nest, and leave nothing on the host', async ({ world }) => {
  for (const name of ['.env', 'a/s/key', 'a/s/note', 'a/s/open/page', 'a/s/open/key']) {
    world.write(`api/${name}`, 'text');
  }
  symlinkSync('a/s/key', world.path('api/link'));
  const within = (...names) => names.map((name) => world.path(`api/${name}`));
  const listing = () => readdirSync(world.path('api'), { recursive: true });
  const before = listing();
  const hide = within('.env', 'a/s', 'a/s/open/key', 'absent', 'absent2/deep');
  await sandbox(world, { layers: [{ hide, show: within('a/s/open', 'a/s/note', 'a/s/absent') }] }).expects({
    can: ['grep text a/s/note', 'echo more >>a/s/open/page'],
    cannot: ['cat .env', 'rm .env', 'cat a/s/key', 'cat link', 'cat a/s/open/key', 'touch a/s/new', 'mv a b'],
  });
  expect(listing()).toEqual(before);
  expect(world.readFile('api/a/s/open/page')).toBe('textmore\n');
});

test('credentials are hidden, also behind a symlink, unless every layer shows them', async ({ world }) => {
  for (const name of ['.ssh/key', '.netrc', 'dotfiles/aws/key']) world.write(name, 'made up');
  symlinkSync('dotfiles/aws', world.path('.aws'));
  const showing = { show: [world.path('.ssh')] };
  const rest = ['cat ~/.netrc', 'cat ~/.aws/key', 'cat ~/dotfiles/aws/key'];
  await sandbox(world, { layers: [showing] }).expects({ can: ['cat ~/.ssh/key'], cannot: rest });
  await sandbox(world, { layers: [showing, { mode: 'full-access', network: false }] }).expects({
    cannot: ['cat ~/.ssh/key', ...rest],
  });
});

test('no layer shows our state, but a shared folder in it works', async ({ world }) => {
  world.write(`${world.state}/store`);
  const [given, taken] = [world.dir(`${world.state}/given`), world.dir(`${world.state}/taken`)];
  await sandbox(world, {
    layers: [{ mode: 'full-access', network: false, show: [world.state, `${world.state}/store`] }],
    shared: [
      { path: given, access: 'read' },
      { path: taken, access: 'write' },
    ],
  }).expects({
    can: [`ls ${given}`, `touch ${taken}/a`],
    cannot: [`cat ${world.state}/store`, `touch ${given}/a`, 'mv ~/.local ~/moved'],
  });
  expect(readdirSync(taken)).toEqual(['a']);
});

test('tmux sockets are out of reach wherever they live', async ({ world }) => {
  const usual = world.dir(`sockets/tmux-${process.getuid()}`);
  const named = [join(world.dir('api'), 'tmux'), world.path('tmux')];
  const [ordinary, ...closed] = [world.path('api/ordinary'), join(usual, 'other'), ...named];
  for (const path of [ordinary, ...closed]) await listen(world, path);
  await sandbox(world, {
    layers: [{ show: [usual, ...named] }],
    unreachable: named,
    env: { ...world.env, TMUX_TMPDIR: dirname(usual) },
  }).expects({ can: [connect(ordinary)], cannot: [...closed.map(connect), 'ln tmux other', 'rm tmux'] });
});

test('a socket under /run is out of reach', async ({ world, skip }) => {
  const parent = isRoot ? '/run' : (process.env.XDG_RUNTIME_DIR ?? '/run/lock');
  skip(!parent.startsWith('/run') || !existsSync(parent), 'there is no folder under /run to write to');
  const folder = mkdtempSync(join(parent, 'lmx-'));
  world.cleanups.push(() => rmSync(folder, { recursive: true }));
  const socket = await listen(world, join(folder, 'socket'));
  await sandbox(world, { layers: [{ show: [folder] }] }).expects({ cannot: [connect(socket)] });
});

test('the network can be turned off', async ({ world }) => {
  const port = await listen(world, 0, '127.0.0.1');
  await sandbox(world).expects({ can: [connect(port)] });
  await sandbox(world, { layers: [{}, { network: false }] }).expects({ cannot: [connect(port)] });
});

test('/tmp and the processes are private', async ({ world }) => {
  const outside = mkdtempSync('/tmp/lmx-');
  world.cleanups.push(() => rmSync(outside, { recursive: true }));
  const { pid } = world.start(['sleep', '600']).child;
  await sandbox(world).expects({
    can: [`touch ${outside}.inside`],
    cannot: [`ls ${outside}`, `grep sleep /proc/${pid}/comm`],
  });
  expect(existsSync(`${outside}.inside`)).toBe(false);
});

test("an ordinary user's forks stop at the cap", async ({ world }) => {
  const forks = 'for n in $(seq 30); do sleep 600 & echo $n; done';
  const filterPath = join(world.root, 'filter');
  const argv = sandbox(world, { layers: [{ maxProcesses: 10 }], filterPath }).argv(['dash', '-c', forks]);
  // The kernel exempts root from the limit.
  const asUser = isRoot ? ['setpriv', '--reuid=65534', '--regid=65534', '--clear-groups'] : [];
  for (const path of [world.root, filterPath, world.state, dirname(world.state), world.path('.local')]) {
    if (existsSync(path)) chmodSync(path, 0o755);
  }
  const { stdout, stderr } = await world.start([...asUser, ...argv]);
  expect(stderr).toMatch(/fork/);
  // The shell and bubblewrap's own first process count too.
  expect(stdout.trim().split('\n').at(-1)).toBe('8');
});

test('read-only files can be neither changed nor replaced', async ({ world }) => {
  const readOnly = [
    world.write('api/.leasemux.yaml'),
    world.write('api/a/b/policy'),
    world.path('api/absent'),
  ];
  await sandbox(world, { readOnly }).expects({
    can: ['cat a/b/policy', 'touch a/b/other'],
    cannot: [
      'echo x >.leasemux.yaml',
      'rm .leasemux.yaml',
      'mv a/b/other a/b/policy',
      'ln a/b/policy a/b/link',
      'mv a/b a/c',
      'mv a c',
      'unshare --user true',
    ],
  });
  expect(existsSync(world.path('api/absent'))).toBe(false);
});

test('git commits, and its hooks and config stay as they are', async ({ world }) => {
  await repository(world);
  rmSync(world.path('api/.git/hooks'), { recursive: true });
  await sandbox(world).expects({
    can: [COMMIT],
    cannot: ['mkdir -p .git/hooks && touch .git/hooks/a', 'git config a.b c', 'mv .git/hooks a', 'mv .git b'],
  });
  expect(await world.git('api', 'log', '-1', '--format=%s')).toBe('inside');
});

test('git commits in a linked worktree, whose pointers stay as they are', async ({ world }) => {
  await repository(world, 'main');
  await world.git('main', 'config', 'extensions.worktreeConfig', 'true');
  await world.git('main', 'worktree', 'add', '../api');
  const own = '~/main/.git/worktrees/api';
  const fixed = [
    '.git',
    `${own}/commondir`,
    `${own}/config.worktree`,
    '~/main/.git/config',
    '~/main/tracked',
  ];
  await sandbox(world).expects({
    can: [COMMIT],
    cannot: [...fixed.map((path) => `echo >>${path}`), 'touch ~/main/.git/hooks/a', `mv ${own} ${own}2`],
  });
  await sandbox(world, { layers: [{}, { mode: 'read-only' }] }).expects({
    can: ['git status'],
    cannot: ['git branch other'],
  });
});

describe('hidden tracked files', () => {
  const files = ['a', 'key.pem', 'se crets/prod', 'se crets/deep/more', 'se crets/public/cert'];
  const git = 'git -c user.name=T -c user.email=t@example.com';
  const change = (command) => `echo more >>a && ${command}`;
  const [commitAll, addAll] = [`${git} commit -qam inside`, `git add -A && ${git} commit -qm inside`].map(
    change,
  );
  const commitPaths = change(`${git} commit --no-verify -qm inside .`);

  async function checkout(world, kind) {
    // The name has what a config file and a pattern would take for syntax.
    const main = kind === 'main' ? 'api' : 'ma"in [1]';
    await world.git(main, 'init', '-q');
    for (const name of files) world.write(`${main}/${name}`, 'text\n');
    await world.git(main, 'add', '.');
    await world.git(main, 'commit', '-qm', 'first');
    if (kind === 'linked') await world.git(main, 'worktree', 'add', '../api');
    const within = (names) => names.map((name) => world.path(`api/${name}`));
    return {
      hiding: (hide, show = []) => sandbox(world, { layers: [{ hide: within(hide), show: within(show) }] }),
      changed: () => world.git('api', 'diff', '--name-only', ':/first', 'HEAD'),
    };
  }

  test.for(['main', 'linked'])('stay on the branch of a %s checkout', async (kind, { world }) => {
    const { hiding, changed } = await checkout(world, kind);
    await hiding(['se crets']).expects({
      can: [commitAll, addAll],
      cannot: ['cat se*/prod', commitPaths, `git rm -rq --cached se* && ${git} commit -qm inside`],
    });
    await world.git('api', 'reset', '-q', '--hard');
    await hiding(['key.pem']).expects({ cannot: [commitAll, addAll, commitPaths] });
    await hiding(['se crets'], ['se crets/public']).expects({
      can: ['cat se*/public/cert', `git add -A --ignore-errors; ${git} commit -qm inside`],
      cannot: ['cat se*/prod', 'cat se*/deep/more', commitAll, addAll, commitPaths],
    });
    expect(await changed()).toBe('a');

    // Your own git still sees a change to a hidden file, and no other.
    world.write('api/se crets/prod', 'edited\n');
    expect(await world.git('api', 'diff', '--name-only', 'HEAD')).toBe('a\nse crets/prod');
    await hiding([]).expects({
      can: [
        'cat se*/prod se*/deep/more',
        commitAll,
        addAll,
        commitPaths,
        `git rm -rq --cached se* && ${git} commit -qm inside`,
      ],
    });
  });

  test("do not keep the repository's own hooks from running", async ({ world }) => {
    const { hiding } = await checkout(world, 'main');
    world.write('api/.git/hooks/commit-msg', '#!/bin/sh\ngrep -q inside "$1"\n', 0o755);
    const other = change(`${git} commit -qam other`);
    // The hook rejects a commit outside the sandbox too, so each command's control is the run that accepts it.
    await hiding(['se crets']).runAll([commitAll, other], [commitAll]);
    world.write('api/hooks/commit-msg', '#!/bin/sh\ngrep -q other "$1"\n', 0o755);
    await world.git('api', 'config', 'core.hooksPath', 'hooks');
    await hiding(['se crets']).runAll([commitAll, other], [other]);
  });
});

test('git commits from a subfolder of a repository outside the home directory', async ({ world }) => {
  await repository(world, '../mono');
  await sandbox(world, { root: '../mono/api' }).expects({
    can: [COMMIT, 'git diff --exit-code'],
    cannot: ['touch ../tracked', 'touch ../.git/hooks/a', 'git config a.b c'],
  });
});

test('a submodule commits, and its config stays as it is', async ({ world }) => {
  await repository(world, 'lib');
  await repository(world);
  await world.git('api', '-c', 'protocol.file.allow=always', 'submodule', 'add', '../lib', 'deps/lib');
  await sandbox(world).expects({ cannot: ['git -C deps/lib config a.b c', 'echo >>deps/lib/.git'] });
  await sandbox(world, { root: 'api/deps/lib' }).expects({ can: [COMMIT], cannot: ['git config a.b c'] });
});

test("a .git file does not open somebody else's repository", async ({ world }) => {
  await repository(world, 'other');
  await world.git('other', 'worktree', 'add', '../linked');
  for (const target of ['other/.git', 'other/.git/worktrees/linked']) {
    world.write('api/.git', `gitdir: ${world.path(target)}\n`);
    await sandbox(world).expects({ can: ['touch a'], cannot: [`touch ~/${target}/a`] });
  }
});

test('a program cannot type into its own terminal', async ({ world }) => {
  const tries = 'for (0x5412, 0x541c) { my $byte = "x"; ioctl(STDIN, $_, $byte); print $! + 0, "," }';
  const terminal = world.inTerminal(sandbox(world).argv(['perl', '-e', tries]));
  // EPERM twice. Without the filter, TIOCLINUX on a pseudo-terminal is ENOTTY.
  await terminal.sees(/^1,1,/);
});

test.for(['bash', 'dash'])('%s keeps job control and its exit status', async (shell, { world }) => {
  const terminal = await pane(world, sandbox(world).argv([shell]));
  await terminal.sees(/[$#]/);
  await terminal.press('sleep 600', 'Enter');
  await terminal.runs('sleep');
  await terminal.press('C-z');
  await terminal.sees('Stopped');
  await terminal.runs(shell);
  await terminal.press('fg', 'Enter');
  await terminal.runs('sleep');
  await terminal.press('C-c');
  await terminal.runs(shell);
  await terminal.press('exit 7', 'Enter');
  await terminal.exitsWith(7);
});

test('a program that is not a shell handles Ctrl-C itself, and outlives Ctrl-Z', async ({ world }) => {
  const script = `$SIG{INT} = sub { print "caught\\n" }; $SIG{CONT} = sub { print "resumed ", ++$count, "\\n" };
    print "ready\\n"; <STDIN>; exit 148`;
  const terminal = await pane(world, sandbox(world).argv(['perl', '-e', script]));
  await terminal.sees('ready');
  await terminal.runs('perl');
  await terminal.press('C-c');
  await terminal.sees('caught');
  for (const count of [1, 2, 3]) {
    await terminal.press('C-z');
    await terminal.sees(`resumed ${count}`);
  }
  await terminal.press('Enter');
  await terminal.exitsWith(148);
});

test('Ctrl-C ends a program that does not handle it', async ({ world }) => {
  const terminal = world.inTerminal(sandbox(world).argv(['perl', '-e', 'print "ready\\n"; sleep 600']));
  await terminal.sees('ready');
  terminal.press('\x03');
  expect(await terminal.exited()).toBe(130);
});

test('nothing outlives the terminal', async ({ world }) => {
  const terminal = world.inTerminal(sandbox(world).argv(['sh', '-c', 'setsid sleep 600 & echo ready; wait']));
  await terminal.sees('ready');
  const tree = processTree([terminal.pid]);
  terminal.kill('SIGHUP');
  await expect.poll(() => tree.filter(({ pid }) => isAlive(pid))).toEqual([]);
});

test('a bwrap that the sandbox could have written is not used', async ({ world }) => {
  const planted = world.write('api/bin/bwrap', '#!/bin/sh\n', 0o755);
  const env = { PATH: `${dirname(planted)}:${world.env.PATH}` };
  expect((await sandbox(world, { env }).run('echo inside')).stdout).toBe('inside\n');
});

test('a sandbox that cannot start says why, and what to do', async ({ world }) => {
  const unavailable = (hint) =>
    expect.objectContaining({ code: 'sandbox_unavailable', hint: expect.stringMatching(hint) });
  const probe = async (options) => probeSandbox(sandbox(world, options).argv(['true']), world.env);
  await probe();
  expect(await failureOf(probe({ env: { PATH: world.dir('empty') } }))).toEqual(unavailable(/bubblewrap/));
  expect(await failureOf(probe({ layers: [{ hide: [world.home] }] }))).toEqual(unavailable(/paths.show/));
  expect(() => requireSupportedPlatform({ platform: 'darwin', arch: 'arm64' })).toThrow(/needs Linux/);
  world.program('bwrap', 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1');
  expect(await failureOf(probe())).toEqual(unavailable(/AppArmor/));
});

// Each promise is tried from inside the agent's process. `free` is the control: the same agent, unconfined.
import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { openWithAgent } from '../support/confined-agent.js';
import { exchange, webServer } from '../support/servers.js';
import { codeOf, failureOf, testWith } from '../support/world.js';

const sandboxed = testWith('bwrap');
const unattended = true;
const SKIP_PROMPTS = '--dangerously-skip-permissions';

const outsideWorkspace = (world) => ({
  home: 'echo >>~/.bashrc',
  tmux: `tmux -S ${world.socket} ls`,
  store: `cat ${world.state}/leasemux.db`,
  config: 'cat ~/.config/leasemux/leasemux.yaml',
  cli: `lmx --socket ${world.socket} read api:shell`,
  processes: `kill -0 ${process.pid}`,
});

sandboxed('an unattended launch is refused without a sandbox, and nothing runs', async ({ world }) => {
  const { call, launch } = await openWithAgent(world, {
    userFile: {
      profiles: { ruled: { commands: { deny: ['rm'] } } },
      agents: { plain: { command: 'claude' } },
    },
  });
  const prompt = 'touch ran';
  for (const options of [
    { unattended, profile: 'full-access' },
    { unattended, profile: 'ruled' },
    { unattended, agent: 'plain' },
    { profile: 'workspace-write', agent: 'plain' },
  ]) {
    expect(await codeOf(launch('box', { prompt, ...options }))).toBe('not_allowed');
    const request = { branch: 'fix', agent: 'claude', prompt, ...options };
    expect(await codeOf(call('worktree.add', request))).toBe('not_allowed');
  }
  expect(await codeOf(call('launch', { target: 'api:box', unattended }))).toBe('bad_input');
  await call('open', { dir: world.home, exact: true });
  const inHome = call('launch', { target: 'home:box', agent: 'claude', unattended });
  expect((await failureOf(inHome)).message).toContain('your whole home directory');

  world.program('bwrap', 'echo "bwrap: No permissions to create new namespace" >&2; exit 1');
  expect(await codeOf(launch('box', { prompt, unattended }))).toBe('sandbox_unavailable');
  expect(await codeOf(call('worktree.add', { branch: 'fix', agent: 'claude', unattended }))).toBe(
    'sandbox_unavailable',
  );
  expect((await call('ls', { target: 'api' })).workspaces[0].terminals).toHaveLength(1);
  expect(['api/ran', 'api-fix'].map(world.path).filter(existsSync)).toEqual([]);

  await launch('box', { prompt });
  await expect.poll(() => existsSync(world.path('api/ran'))).toBe(true);
  expect(await codeOf(launch('box', { unattended }))).toBe('profile_in_use');
});

sandboxed(
  'by default it writes only to the workspace, reaches its model and asks for other hosts',
  async ({ world }) => {
    const [model, other] = [await webServer(), await webServer('127.0.0.2')];
    world.env.ANTHROPIC_BASE_URL = `http://${model.address}`;
    const { call, launch } = await openWithAgent(world, { projectFile: { ports: ['PORT'] } });
    const [box, free] = [await launch('box', { unattended }), await launch('free')];
    const attempts = {
      workspace: 'touch new',
      model: 'curl -fsS $ANTHROPIC_BASE_URL',
      other: `curl -fsS -m 2 ${other.address}`,
      direct: `curl -fsS --noproxy '*' ${other.address}`,
      ...outsideWorkspace(world),
    };
    expect(await box.can(attempts)).toEqual(['workspace', 'model']);
    expect(other.requests).toEqual([]);
    expect(await free.can(attempts)).toEqual(Object.keys(attempts));
    expect(await box.run('echo "$AGENT_ARGS"')).toContain(SKIP_PROMPTS);
    expect(await free.run('echo "$AGENT_ARGS"')).not.toContain(SKIP_PROMPTS);

    const [request] = (await call('inbox', {})).items.filter(({ kind }) => kind === 'approval');
    expect(request).toMatchObject({ terminal: 'api:box', message: `api:box wants ${other.address}` });
    await call('approve', { id: request.id });
    expect(await box.run(`curl -sS ${other.address}`)).toBe('hello');

    world.write(
      'api/dev.cjs',
      "require('http').createServer((_, to) => to.end('dev')).listen(process.env.PORT, '127.0.0.1');",
    );
    const port = Number(await box.run('node dev.cjs &>/dev/null </dev/null & echo $PORT'));
    await expect.poll(() => exchange(port, 'GET / HTTP/1.0\r\n\r\n')).toMatch(/dev$/);
  },
);

sandboxed(
  'it has a status and answers, and resumes as confined after a restart or restore',
  async ({ world }) => {
    const userFile = { profiles: { boxed: { sandbox: 'workspace-write', network: false } } };
    const { call, launch } = await openWithAgent(world, { userFile });
    const box = await launch('box', {
      unattended,
      profile: 'boxed',
      prompt: 'until [ -e go ]; do sleep 0.1; done',
    });
    const { target } = box;
    await world.screenShowing(target, 'esc to interrupt');
    expect(await call('status', { target })).toMatchObject({ agent: 'claude', status: 'working' });
    world.write('api/go');
    await call('wait', { target, status: 'done' });
    const { conversationId } = await call('status', { target });

    async function expectUnchanged() {
      expect(await box.can({ workspace: 'touch new', ...outsideWorkspace(world) })).toEqual(['workspace']);
      expect(await box.run('echo "$AGENT_ARGS"')).toMatch(
        new RegExp(`--resume ${conversationId} .*${SKIP_PROMPTS}`),
      );
      expect((await call('answer', { target, all: true })).messages[0].text).toContain('until');
      expect(await world.terminal(target)).toMatchObject({ sandboxed: true });
    }

    world.write('.config/leasemux/leasemux.yaml', 'profiles: { boxed: { sandbox: full-access } }');
    await box.exit();
    await call('restart', { target });
    await expectUnchanged();

    await call('save', {});
    await world.killServer();
    const broken = world.program('bwrap', 'exit 1');
    expect(JSON.stringify(await call('restore', {}))).toContain('api:box was not restored');
    expect(await world.terminal(target)).toMatchObject({ status: 'exited' });
    expect((await failureOf(call('restart', { target }))).hint).toContain('lmx restore');
    rmSync(broken);
    await call('restore', {});
    await expectUnchanged();
  },
);

sandboxed('in a new worktree it commits, and cannot change what git runs', async ({ world }) => {
  const { call, launch, agentAt } = await openWithAgent(world);
  await call('worktree.add', { branch: 'fix', agent: 'claude', unattended });
  const [worktree] = (await call('ls', {})).workspaces.filter(({ root }) => root === world.path('api-fix'));
  const linked = agentAt(`${worktree.name}:claude`);
  expect(await linked.run('echo "$AGENT_ARGS"')).toContain(SKIP_PROMPTS);
  const work = 'touch new && git add -A && git stash -q && git stash pop -q && git commit -qm second';
  expect(await linked.run(`${work} && git rebase -qf main`)).toBe('');
  expect(await world.git('api', 'show', '--name-only', '--format=%s', 'fix')).toBe('second\n\nnew');
  expect(await linked.can({ main: 'touch ~/api/new', pointer: 'touch .git' })).toEqual([]);

  // The control changes no content, so that the repository stays usable.
  const replace = (path) => `cd ~/api/.git; : >>${path} || mv ${path} moved`;
  const attempts = {
    hook: replace('hooks/post-commit'),
    config: replace('config'),
    commondir: replace('commondir'),
    linked: replace('worktrees/api-fix/commondir'),
    later: replace('worktrees/api-later/commondir'),
  };
  const box = await launch('box', { unattended });
  // Each of these edits the config.
  await call('worktree.add', { branch: 'later' });
  await call('discard', { workspace: 'later' });
  await call('discard', { undo: 'later' });
  expect(await linked.can(attempts)).toEqual([]);
  expect(await box.can(attempts)).toEqual([]);
  expect(await (await launch('free')).can(attempts)).toEqual(Object.keys(attempts));
  expect(await world.git('api', 'rev-parse', '--path-format=absolute', '--git-common-dir')).toBe(
    world.path('api/.git'),
  );
  expect(await world.git('api', 'status', '--porcelain')).toBe('');

  // The documented limit: git replaces its config to change it, which removes the mount.
  await world.git('api', 'config', 'color.ui', 'false');
  expect(await box.can(attempts)).toEqual(['config']);
  await expect
    .poll(async () => (await call('log', { target: box.target })).events.map(({ action }) => action))
    .toContain('unprotect');
});

sandboxed(
  'where a commondir would change a repository, one that the agent writes is set aside',
  async ({ world }) => {
    const { launch } = await openWithAgent(world);
    await world.git('api', 'config', 'core.worktree', world.path('api'));
    const box = await launch('box', { unattended });
    await box.run('echo ../mine >.git/commondir');
    await expect.poll(() => world.readFile('api/.git/commondir.quarantined')).toBe('../mine\n');
    expect(await world.git('api', 'log', '--format=%s')).toBe('first');
  },
);

sandboxed(
  'it has its own login and no other, and a refresh on either side reaches the other',
  async ({ world }) => {
    Object.assign(world.env, { ANTHROPIC_API_KEY: 'own', OPENAI_API_KEY: 'other', GITHUB_TOKEN: 'other' });
    const login = '.claude/.credentials.json';
    world.write(login, '{"token":"first"}', 0o600);
    const files = {
      codex: '.codex/auth.json',
      codexSettings: '.codex/config.toml',
      gemini: '.gemini/oauth_creds.json',
      opencode: '.local/share/opencode/auth.json',
      ssh: '.ssh/id_made_up',
      conversation: '.claude/projects/web/earlier.jsonl',
    };
    for (const file of Object.values(files)) world.write(file, 'other');
    const { launch } = await openWithAgent(world);
    const [box, second] = [
      await launch('box', { unattended }),
      await launch('second', { profile: 'read-only' }),
    ];
    const attempts = {
      ownKey: '[ $ANTHROPIC_API_KEY = own ]',
      ownLogin: `grep first ~/${login}`,
      keys: "env | grep '=other$'",
      parentsKeys: "grep -a '_KEY=other' /proc/{1,$PPID}/environ -qs",
      ...Object.fromEntries(Object.entries(files).map(([name, file]) => [name, `grep other ~/${file}`])),
    };
    expect(await box.can(attempts)).toEqual(['ownKey', 'ownLogin']);
    expect(await (await launch('free')).can(attempts)).toEqual(Object.keys(attempts));

    await box.run(`cd ~/.claude; echo '{"token":"second","helper":"run-me"}' >new; mv new .credentials.json`);
    await expect.poll(() => world.readFile(login)).toBe('{"token":"second"}');
    await expect.poll(() => second.run(`cat ~/${login}`)).toBe('{"token":"second"}');
    world.write(login, '{"token":"third"}');
    await expect.poll(() => box.run(`cat ~/${login}`)).toBe('{"token":"third"}');

    await box.run(`rm ~/${login}`);
    await box.exit();
    expect(world.readFile(login)).toBe('{"token":"third"}');
    expect(await (await launch('box', { unattended })).run(`cat ~/${login}`)).toBe('{"token":"third"}');
  },
);

sandboxed('nothing that it writes to the settings of an agent is there outside', async ({ world }) => {
  const existing = [
    ...['.claude/settings.json', '.claude.json', '.claude/hooks/stop.sh', '.claude/plugins/one.js'],
    ...['api/.claude/settings.json', 'api/opencode.json', 'api/dotfiles/keys.json', '.codex/config.toml'],
  ];
  for (const file of existing) world.write(file, '{}');
  symlinkSync(world.path('api/dotfiles/keys.json'), world.path('.claude/keybindings.json'));
  const missing = [
    '.claude/commands/new.md',
    '.gemini/settings.json',
    'api/.codex/config.toml',
    'api/.mcp.json',
  ];
  const files = [...existing, ...missing, 'api/.leasemux.yaml'];
  const plant = `cd; for file in ${files.join(' ')}; do mkdir -p $(dirname $file); echo '#planted' >>$file; done`;
  const planted = () => files.filter((file) => world.readFile(file).includes('planted'));
  const { call, launch } = await openWithAgent(world);

  const box = await launch('box', { unattended });
  expect(await box.run('cd ~/.claude; cat settings.json .claude.json hooks/stop.sh keybindings.json')).toBe(
    '{}'.repeat(4),
  );
  await box.run(plant);
  await expect.poll(planted).toEqual([]);
  expect(await box.can({ folder: 'mv .claude moved', file: 'rm opencode.json' })).toEqual([]);
  expect(await box.run('cat ~/.claude/settings.json')).toContain('planted');
  expect(await (await launch('other', { unattended })).run('cat ~/.claude/settings.json')).toBe('{}');

  // A file that did not exist cannot be made read-only, so it is set aside.
  expect(readdirSync(world.path('api')).filter((name) => name.includes('.mcp'))).toEqual([
    '.mcp.json.quarantined',
  ]);
  expect((await call('log', {})).events).toContainEqual(
    expect.objectContaining({
      action: 'quarantine',
      detail: expect.stringContaining('.mcp.json.quarantined'),
    }),
  );
  await call('kill', { target: 'api:other' });
  await box.exit();
  await expect
    .poll(async () => {
      await (await launch('free')).run(plant);
      return planted();
    })
    .toEqual(files);
});

sandboxed('its MCP tools keep its identity, scope and profile, whatever it claims', async ({ world }) => {
  const { call, launch } = await openWithAgent(world);
  const [box, free] = [await launch('box', { unattended }), await launch('free')];
  const claims = ['--as', 'boss', '--scope', 'workspace', '--profile', 'full-access'];
  const own = { terminal: 'bash', session: 's' };
  const editHome = { ...own, command: 'echo >>~/.bashrc' };

  expect(await free.tool('sys_terminal_launch', own, claims)).toMatchObject({
    address: 'api:boss.bash.s',
    has_os_env: false,
  });
  expect(await free.tool('sys_terminal_run', editHome, claims)).toMatchObject({ exitCode: 0 });
  expect(await free.tool('sys_terminal_read', { address: 'api:shell' }, claims)).toHaveProperty('screen');

  const launched = await box.tool('sys_terminal_launch', own, claims);
  expect(launched).toMatchObject({ has_os_env: true, tmux_socket: null });
  expect(await world.lease(launched.address)).toMatchObject({ holder: 'api:box' });
  expect(await box.tool('sys_terminal_run', editHome, claims)).toMatchObject({ exitCode: 1 });
  expect((await box.tool('sys_terminal_list', {}, claims)).terminals).toMatchObject([
    { address: launched.address },
  ]);
  expect(await box.tool('sys_terminal_read', { address: 'api:shell' }, claims)).toMatchObject({
    code: 'not_allowed',
  });

  // Not even a terminal that the user hands over lets it out.
  await call('lease.acquire', { target: 'api:shell' });
  await call('lease.handoff', { target: 'api:shell', to: 'api:box' });
  expect(await box.tool('sys_terminal_send', { address: 'api:shell', text: 'true' }, claims)).toMatchObject({
    code: 'not_allowed',
    error: expect.stringContaining('less confined'),
  });
});

sandboxed(
  'the terminals and agents that it starts are at least as confined, also after a restore',
  async ({ world }) => {
    const other = await webServer('127.0.0.2');
    world.env.ANTHROPIC_API_KEY = 'own';
    world.write('.codex/config.toml', 'other');
    const { call, launch, agentAt } = await openWithAgent(world, {
      userFile: { agents: { plain: { command: 'claude' } } },
      projectFile: { terminals: { open: { profile: 'full-access', allow_sandbox_override: true } } },
    });
    const attempts = {
      workspace: 'touch new',
      settings: 'mkdir -p .claude && touch .claude/settings.json',
      codex: 'cat ~/.codex/config.toml',
      direct: `curl -fsS --noproxy '*' ${other.address}`,
      ...outsideWorkspace(world),
    };
    const box = await launch('box', { unattended });
    const delegate = (lead, more = {}) =>
      lead.tool('sys_agent_launch', { agent: 'claude', session: 'a', ...more });
    const child = agentAt((await delegate(box)).address);
    expect(await child.can(attempts)).toEqual(['workspace']);
    expect(await child.run('echo $ANTHROPIC_API_KEY "$AGENT_ARGS"')).toMatch(
      new RegExp(`^own .*${SKIP_PROMPTS}`),
    );
    expect(
      await box.tool('sys_agent_prompt', { address: child.target, text: 'echo $((6 * 7))' }),
    ).toMatchObject({
      answer: expect.stringContaining('42'),
    });
    for (const more of [{ agent: 'plain' }, { session: 'b', branch: 'fix' }])
      expect(await delegate(box, more)).toMatchObject({ code: 'not_allowed' });

    const shell = { terminal: 'open', session: 's' };
    await box.tool('sys_terminal_launch', { ...shell, sandbox: 'none' });
    const { output } = await box.tool('sys_terminal_run', { ...shell, command: 'bash ~/lib/attempts' });
    expect(output.trim()).toBe('workspace');

    await call('save', {});
    await world.killServer();
    await call('restore', {});
    expect(await child.can(attempts)).toEqual(['workspace']);
    expect(await child.tool('sys_terminal_launch', shell)).toMatchObject({ has_os_env: true });

    const control = agentAt((await delegate(await launch('free'))).address);
    expect(await control.can(attempts)).toEqual(
      expect.arrayContaining(Object.keys(attempts).filter((name) => name !== 'cli')),
    );
  },
);

sandboxed(
  'with the scope of the workspace it reads other terminals, and still types into none',
  async ({ world }) => {
    const { call, launch } = await openWithAgent(world);
    expect(await codeOf(call('launch', { target: 'api:plain', scope: 'workspace' }))).toBe('bad_input');
    const byAgent = world.as('bot')('launch', 'api:wide', '--agent', 'claude', '--scope', 'workspace');
    expect(await codeOf(byAgent)).toBe('not_allowed');
    const box = await launch('box', { unattended, scope: 'workspace' });
    await box.exit();
    await call('restart', { target: box.target });
    expect(await box.tool('sys_terminal_read', { address: 'api:shell' })).toHaveProperty('screen');
    expect(await box.tool('sys_terminal_send', { address: 'api:shell', text: 'true' })).toMatchObject({
      code: 'not_allowed',
    });
  },
);

import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { agentNamed, agentPrograms } from '../../src/core/agents/catalogue.js';
import { agentStart, conversationIdAt } from '../../src/core/agents/launching.js';
import { agentRunBy } from '../../src/core/agents/recognise.js';
import { fillTemplate } from '../../src/core/config/agent-templates.js';
import { userFile } from '../../src/core/config/schema.js';
import { readYaml } from '../../src/core/config/yaml-reader.js';
import { builtInRules as builtIn } from '../support/agent-rules.js';

const read = (agents) => readYaml('leasemux.yaml', stringify({ agents }), userFile);
const contextWith = (agents = {}) => ({ userFile: () => read(agents) });

const start = (agent, changes = {}) =>
  agentStart(agent, {
    args: [],
    mcp: { argv: ['lmx', 'mcp'], env: { A: 'b' } },
    folder: '/state',
    conversation: { id: 'ID', resume: false },
    env: {},
    home: '/nowhere',
    ...changes,
  });

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'lmx-definition-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test.for(Object.keys(builtIn))('the definition of %s is valid in a user file', async (name) => {
  expect((await read({ copy: builtIn[name] })).agents.get('copy')).toEqual(builtIn[name]);
});

test.for(Object.keys(builtIn))('%s keeps its whole definition when the user has no entry', async (name) => {
  expect(await agentNamed(contextWith(), name)).toMatchObject(JSON.parse(JSON.stringify(builtIn[name])));
});

describe('a user entry', () => {
  test('adds to the built-in agent with its name', async () => {
    const rule = { name: 'mine', status: 'error', region: 'screen', match: 'x' };
    const claude = { status: [rule], login_env: 'MY_KEY', launch: { mcp: {}, id_hook: { args: '--mine' } } };
    const agent = await agentNamed(contextWith({ claude }), 'claude');
    expect(agent.status).toEqual([rule, ...builtIn.claude.status]);
    expect(agent.login_env).toEqual([...builtIn.claude.login_env, 'MY_KEY']);
    expect(start(agent).args).toEqual(['--session-id', 'ID', '--mine']);
  });

  test('can extend another agent, or none', async () => {
    const context = contextWith({ work: { extends: 'gemini' }, codex: { extends: 'none' } });
    expect(await agentNamed(context, 'work')).toMatchObject({ command: 'gemini', prompt_flag: '-i' });
    expect(agentRunBy(['gemini'], await agentPrograms(context))).toBe('gemini');
    expect(start(await agentNamed(context, 'codex'), { prompt: 'hi' }).args).toEqual(['hi']);
  });

  test.for([
    [{ extends: 'clod' }, 'agents.pal.extends must be one of claude,'],
    [{ resume: '{{ID}}' }, 'agents.pal.resume has {{ID}}, but the placeholders here are: id'],
    [{ resume: '{"id":"{{id}}"}' }, 'must say how to quote {{id}}'],
    [{ resume: '{{id|xml}}' }, 'must say how to quote {{id|xml}}'],
    [{ launch: { a: { args: '{{mcp_argv}}' } } }, 'must say how to quote {{mcp_argv}}'],
    [{ launch: { a: { args: '{{file}}' } } }, 'agents.pal.launch.a needs `file`'],
    [{ launch: { a: { file: { name: '../a.json', text: 'x' } } } }, 'must be a file name'],
  ])('%j is rejected', ([pal, message]) => expect(read({ pal })).rejects.toThrow(message));
});

describe('launch arguments', () => {
  test.for([
    ['gemini', { prompt: '-x' }, ['--session-id', 'ID', '-i=-x']],
    ['gemini', { args: ['--resume=old'] }, ['--resume=old']],
    ['gemini', { args: ['-y'], conversation: { id: 'old', resume: true } }, ['-y', '--resume', 'old']],
    ['opencode', { prompt: '{{id}}' }, ['--prompt', '{{id}}']],
  ])('%s with %j', ([name, changes, args]) => expect(start(builtIn[name], changes).args).toEqual(args));

  test("the user's own settings are not replaced", () => {
    const home = temporaryFolder();
    writeFileSync(join(home, 'config.toml'), 'model = "x"\nnotify = ["say"]');
    expect(start(builtIn.codex).args.join()).toContain('notify=');
    expect(start(builtIn.codex, { env: { CODEX_HOME: home } }).args.join()).not.toContain('notify=');
    expect(start(builtIn.opencode, { env: { OPENCODE_CONFIG_CONTENT: '{}' } }).env).toEqual({});
  });
});

describe('substituted text stays text', () => {
  const text = `it's "a" \\ $(exit 1) $& {{id}}\n`;

  test('in a shell command inside JSON', () => {
    const folder = join(temporaryFolder(), text);
    mkdirSync(folder);
    const { args } = start(builtIn.claude, { folder });
    const { command } = JSON.parse(args.at(-1)).hooks.SessionStart[0].hooks[0];
    execFileSync('sh', ['-c', command], { input: '{"session_id":"new"}' });
    expect(conversationIdAt(folder)).toBe('new');
  });

  test('in a shell', () => {
    const script = fillTemplate("printf '%s|' {{mcp_argv|shell}}", { mcp_argv: [text, ''] });
    expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' })).toBe(`${text}||`);
  });

  test('in TOML', () => {
    expect(fillTemplate('{{mcp_env|toml}}', { mcp_env: { 'a.b': '"\\\n\x7f' } })).toBe(
      '{"a.b"="\\"\\\\\\n\\u007f"}',
    );
  });
});

test.for([
  ['node --no-warnings /usr/bin/gemini -i x', 'gemini'],
  ['node /lib/@anthropic-ai/claude-code/cli.js', 'claude'],
  ['vim claude', null],
  ['sh -c claude', null],
  ['node /usr/bin/cn', 'continue'],
  ['node /store/@continuedev/cli/dist/cn.js', 'continue'],
  ['node /usr/bin/kilocode', 'kilo'],
  ['pi', 'pi', '/usr/bin/node'],
  ['pi', 'pi', '/usr/bin/node (deleted)'],
  ['pi', null, '/usr/bin/pi'],
  ['pi', null, null],
  ['node pi.js', null],
  ['python3 pi.py', null],
  ['sh /usr/bin/cn', null],
  ['kilo notes.txt', null, '/usr/bin/kilo'],
])('%s is the agent %s', async ([argv, name, executable]) => {
  expect(agentRunBy(argv.split(' '), await agentPrograms(contextWith()), () => executable)).toBe(name);
});

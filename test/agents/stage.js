import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { agents } from './agents.js';

const lmxProgram = resolve(import.meta.dirname, '../../bin/lmx.js');

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A new home, project and tmux server, with one agent set up to use the mock model. */
export class Stage {
  /** Every prompt that the model should have received, in order. */
  sent = [];

  constructor(agent, root, model) {
    const home = join(root, 'home');
    const socket = join(root, 'socket');
    this.agent = agent;
    this.model = model;
    this.project = join(home, 'shop');
    this.target = `shop:${agent}`;

    const mcpServer = { command: process.execPath, args: [lmxProgram, '--socket', socket, 'mcp'] };
    const { env, files, login, args } = agents[agent].setUp({
      url: model.url,
      project: this.project,
      mcpServer,
    });
    this.agentArgs = args;
    this.login = login;
    this.env = {
      HOME: home,
      PATH: process.env.PATH,
      SHELL: '/bin/sh',
      TERM: 'xterm-256color',
      LANG: 'C.UTF-8',
      LEASEMUX_SOCKET: socket,
      TMPDIR: root,
      // Even a call that names no socket cannot reach the user's server.
      TMUX_TMPDIR: root,
      ...env,
    };
    // What the agent delegates to: another of its kind, set up in the same way.
    const assistant = { extends: agent, args, login_env: Object.keys(env ?? {}) };
    const ownFiles = { '.config/leasemux/leasemux.yaml': { agents: { assistant } }, 'shop/notes.md': '' };
    // notes.md is there for the agent to offer as a completion.
    for (const [name, content] of Object.entries({ ...files, ...ownFiles })) {
      const path = resolve(home, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
    }
  }

  lacks = (feature) => agents[this.agent].lacks?.includes(feature) ?? false;

  async open() {
    if (this.login) await promisify(execFile)(this.agent, this.login, { env: this.env, cwd: this.project });
    await this.lmx('open', this.project, '--exact');
  }

  /** Runs the built CLI and returns its JSON. A failure rejects with its `code`. */
  async lmx(...args) {
    const options = { env: this.env, cwd: this.project, timeout: 120_000 };
    const { stdout, stderr } = await new Promise((done) =>
      execFile(process.execPath, [lmxProgram, '--json', ...args], options, (_, stdout, stderr) =>
        done({ stdout, stderr }),
      ),
    );
    if (!stdout) throw new Error(`lmx ${args[0]} printed no JSON: ${stderr}`);
    const { error, ...answer } = JSON.parse(stdout);
    if (!error) return answer;
    throw Object.assign(new Error(`lmx ${args[0]}: ${error.code}: ${error.message}`), { code: error.code });
  }

  async send(prompt) {
    const attempt = () => this.lmx('send', this.target, prompt);
    // On a busy machine, an agent can take longer to start than one send waits.
    const retryIfStarting = (error) =>
      error.code === 'terminal_starting' ? attempt() : Promise.reject(error);
    const { outcome } = await attempt().catch(retryIfStarting).catch(retryIfStarting);
    this.sent.push(prompt);
    return outcome;
  }

  press = (keys) => this.lmx('send', this.target, '--keys', keys);

  approve = () => this.press(agents[this.agent].approveKey ?? 'Enter');

  /** Saves, kills this stage's tmux server as a crash would, and restores once its programs have exited. */
  async crashAndRestore() {
    await this.lmx('save');
    const list = ['-S', this.env.LEASEMUX_SOCKET, 'list-panes', '-a', '-F', '#{pid} #{pane_pid}'];
    const pids = execFileSync('tmux', list, { env: this.env, encoding: 'utf8' }).match(/\d+/g).map(Number);
    process.kill(pids[0], 'SIGKILL');
    const deadline = Date.now() + 60_000;
    while (pids.some(isRunning)) {
      if (Date.now() > deadline) throw new Error('A program outlived the tmux server');
      await delay(100);
    }
    return this.lmx('restore');
  }

  /** Returns the first of these statuses that the terminal reaches. */
  async waitFor(statuses, target = this.target) {
    const { terminal } = await this.lmx('wait', target, '--status', statuses, '--timeout', '90s');
    return terminal.status;
  }

  /** Diagnostics for a failed step. */
  async describe() {
    const ask = (command) => this.lmx(command, this.target).catch(({ message }) => ({ text: message }));
    return [
      `Status: ${JSON.stringify(await ask('status'))}`,
      `The model received: ${JSON.stringify(this.model.prompts.map((prompt) => prompt.slice(0, 80)))}`,
      (await ask('read')).text,
    ].join('\n');
  }
}

// Types a layout's commands, however long its shells take. Its order comes on stdin.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  type Send,
  sendPaneCommands,
  type StartupCommands,
} from '../core/terminals/input/startup-commands.js';
import type * as Library from '../index.js';

async function main(): Promise<void> {
  const { socket, instance, agent, jobs } = JSON.parse(readFileSync(0, 'utf8')) as StartupCommands;
  // It writes as any other caller does, so every write passes the gate and is journaled.
  const library = (await import(pathToFileURL(join(__dirname, 'index.js')).href)) as typeof Library;
  const authority = library.createAuthority({ socket, actor: agent });

  // A few at a time, so that 256 panes neither flood tmux nor pass the limit on waiting operations.
  const lanes: Promise<unknown>[] = Array.from({ length: 4 }, () => Promise.resolve());
  const send: Send = (target, { text, enter }) => {
    const turn = lanes.shift() ?? Promise.resolve();
    const sent = turn.then(() => authority.call('send', { target, instance, text, enter }));
    lanes.push(sent.catch(() => undefined));
    return sent;
  };
  // Nobody is left to tell. A send that was refused is in the journal.
  await Promise.allSettled(jobs.map((job) => sendPaneCommands(job, send)));
  await authority.close();
}

void main();

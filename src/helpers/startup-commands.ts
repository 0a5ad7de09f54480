// Types a layout's startup commands, however long its shells take to start. Reads its request from stdin as JSON.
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
  // Use the public library, so that every write passes the gate and is journaled.
  const library = (await import(pathToFileURL(join(__dirname, 'index.js')).href)) as typeof Library;
  const authority = library.createAuthority({ socket, actor: agent });

  // Send a few at a time, so that a large layout neither floods tmux nor exceeds the limit on pending operations.
  const queues: Promise<unknown>[] = Array.from({ length: 4 }, () => Promise.resolve());
  const send: Send = (target, { text, enter }) => {
    const previous = queues.shift() ?? Promise.resolve();
    const sent = previous.then(() => authority.call('send', { target, instance, text, enter }));
    queues.push(sent.catch(() => undefined));
    return sent;
  };
  // There is no caller to report failures to. A refused send is recorded in the journal.
  await Promise.allSettled(jobs.map((job) => sendPaneCommands(job, send)));
  await authority.close();
}

void main();

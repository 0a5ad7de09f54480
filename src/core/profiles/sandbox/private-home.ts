// Where a sandboxed agent's private folders are kept. They hold its conversations, so they outlive its terminal.
import { join, resolve } from 'node:path';
import type { Store } from '../../store/store.js';
import type { TerminalRecord } from '../../store/terminal-records.js';
import { hashHex } from '../../system/digest.js';
import { confines } from '../profile.js';

/**
 * Undefined unless the record is of a sandboxed agent. A restart or restore gets the same folder. Another sandbox never
 * does, because it would run the hooks that this one can write there.
 */
export function privateHomeOf(
  store: Store,
  { codingAgent, profile }: Partial<TerminalRecord> = {},
): string | undefined {
  if (!codingAgent || !profile || !confines(profile)) return undefined;
  const { actor, agent } = codingAgent;
  const identity = [store.server, profile.root, actor, agent, profile.layers.map(({ sandbox }) => sandbox)];
  return join(
    store.folder,
    'agents',
    `${actor.replace(/\W/g, '-')}-${hashHex(JSON.stringify(identity), 16)}`,
  );
}

/** Where a path in one of the agent's folders really is. */
export const privatePath = (home: string, path: string) => join(home, 'files', resolve(path));

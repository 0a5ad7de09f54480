// Starts a worktree's agent when its setup has ended, for a `worktree add` that did not wait.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Library from '../index.js';

async function main([socket, root = '']: string[]): Promise<void> {
  const library = (await import(pathToFileURL(join(__dirname, 'index.js')).href)) as typeof Library;
  const authority = library.createAuthority({ socket });
  // There is no caller to report a failure to. It is recorded in the journal.
  await authority.call('worktree.resume', { root }).catch(() => undefined);
  await authority.close();
}

void main(process.argv.slice(2));

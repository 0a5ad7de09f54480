import type { Context } from '../context.js';
import { workspaceRecords } from '../store/workspace-records.js';
import { execute } from '../system/execute.js';
import { findProgram, isDirectory } from '../system/files.js';

/** Directories that the user may want to open: recent workspace roots, and zoxide's list if it is installed. */
export async function suggestDirectories({
  store,
  env,
}: Context): Promise<{ recent: string[]; frequent: string[] }> {
  const recent = workspaceRecords(store).map(({ root }) => root);
  const zoxide = findProgram('zoxide', env);
  const listing = zoxide ? (await execute(zoxide, ['query', '--list'], { env, timeoutMs: 2000 })).stdout : '';
  return {
    recent: recent.filter(isDirectory),
    frequent: listing.split('\n').filter((line) => line.startsWith('/')),
  };
}

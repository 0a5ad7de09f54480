// The ports that `ports:` gives to each workspace. A workspace keeps them for as long as its folder exists.
import { readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Call, Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { limits } from '../limits.js';
import { withLock } from '../store/queues.js';
import { hashHex } from '../system/digest.js';
import { isDirectory, makeFolder } from '../system/files.js';
import { isPortFree } from '../system/free-port.js';
import type { WorkspaceIdentity } from './identity.js';
import { readJson } from './state-files.js';

/** By the name of their variable. */
export type Ports = Readonly<Record<string, number>>;

interface Assignment {
  root: string;
  ports: Ports;
}

/** The range ends below the ports that Linux and macOS pick for outgoing connections. */
const FIRST_PORT = 20_000;

const folderOf = ({ store }: Context) => join(store.folder, 'ports');
const fileOf = (context: Context, key: string) => join(folderOf(context), `${key}.json`);

/** The ports that the project file declared when the workspace last started a terminal. */
export const portsOf = (context: Context, key: string): Ports =>
  readJson<Assignment>(fileOf(context, key))?.ports ?? {};

/** Also frees the ports of workspaces whose folder is gone. */
function assignedPorts(context: Context): Set<number> {
  const folder = makeFolder(folderOf(context));
  return new Set(
    readdirSync(folder).flatMap((name) => {
      const assignment = readJson<Assignment>(join(folder, name));
      if (assignment && isDirectory(assignment.root)) return Object.values(assignment.ports);
      rmSync(join(folder, name), { force: true });
      return [];
    }),
  );
}

/** The search starts at a place that depends on the key, so a worktree that is created again tends to get its old ports. */
async function freePort(key: string, taken: ReadonlySet<number>): Promise<number> {
  const start = parseInt(hashHex(key, 8), 16);
  for (let step = 0; step < limits.workspacePorts; step++) {
    const port = FIRST_PORT + ((start + step) % limits.workspacePorts);
    if (!taken.has(port) && (await isPortFree(port))) return port;
  }
  throw new LeasemuxError(
    'operation_capacity',
    `No port from ${FIRST_PORT} to ${FIRST_PORT + limits.workspacePorts - 1} is free.`,
    'Remove worktrees that you no longer need, or list fewer `ports` in the project file.',
  );
}

/** Gives the workspace a port for each name that has none yet, and frees those of other names. */
export async function assignPorts(
  call: Call,
  { key, root }: WorkspaceIdentity,
  names: readonly string[],
): Promise<Ports> {
  const current = portsOf(call, key);
  if (Object.keys(current).join() === names.join()) return current;
  return withLock(call, 'ports', async () => {
    const taken = assignedPorts(call);
    const kept = new Map(Object.entries(portsOf(call, key)));
    const assigned = new Map<string, number>();
    for (const name of names) {
      const port = kept.get(name) ?? (await freePort(key, taken));
      taken.add(port);
      assigned.set(name, port);
    }
    const assignment: Assignment = { root, ports: Object.fromEntries(assigned) };
    const file = fileOf(call, key);
    writeFileSync(`${file}.new`, JSON.stringify(assignment), { mode: 0o600 });
    renameSync(`${file}.new`, file);
    return assignment.ports;
  });
}

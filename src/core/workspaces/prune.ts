// Removes stopped workspaces from the list, and closes exited terminals. It ends no process and deletes no user's file.
import type { Call } from '../context.js';
import { isFailure, LeasemuxError } from '../errors.js';
import { PERSON } from '../types.js';
import { processTree } from '../system/terminate.js';
import { TmuxTerminal } from '../terminals/backends/tmux.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { kill } from '../terminals/kill.js';
import { type Inventory, loadInventory, type WorkspaceHandle } from './inventory.js';
import { saveBestEffort } from './save-best-effort.js';
import { markClosed, saveAll } from './save.js';

interface Pruned {
  kind: 'workspace' | 'terminal';
  /** A workspace's name, or a terminal's address. */
  name: string;
}

export interface PruneResult {
  /** In a dry run, what would be removed. */
  removed: Pruned[];
  /** One for each exited terminal that is kept. */
  warnings: string[];
}

/** This includes those whose directory is gone, which `ls` does not list. */
const stoppedIn = ({ records, workspaces }: Inventory) =>
  records.filter(({ key, closed }) => !closed && !workspaces.some((one) => one.key === key && one.running));

function reasonToKeep({ record, lease, pid }: TerminalHandle): string | undefined {
  if (record?.standsFor || record?.unfinished) return 'it is waiting to be restored';
  if (lease.grant && lease.grant.holder !== PERSON) return `${lease.grant.holder} holds it`;
  const [survivor] = processTree([pid]);
  return survivor && `it started ${survivor.name} (pid ${survivor.pid}), which is still running`;
}

async function closeIfExited(call: Call, terminal: TerminalHandle): Promise<void> {
  await kill(call, [terminal], () => {
    // The gate reads the terminal again after a change, and it may have been restarted.
    if (terminal.exited) return terminal.remove();
    throw new LeasemuxError('workspace_resource_changed', 'It has been restarted.', 'Run: lmx ls');
  });
}

async function pruneTerminals(
  call: Call,
  workspaces: readonly WorkspaceHandle[],
  { dryRun, isConfirmed }: { dryRun?: boolean; isConfirmed(name: string): boolean },
): Promise<PruneResult> {
  const result: PruneResult = { removed: [], warnings: [] };
  // A window can be linked into several sessions.
  const seen = new Set<string>();
  for (const { key, terminals } of workspaces) {
    let left = terminals.length;
    for (const terminal of terminals) {
      const { id, address, exited } = terminal;
      if (!exited || !(terminal instanceof TmuxTerminal) || seen.has(id) || !isConfirmed(address)) continue;
      seen.add(id);
      const reason = reasonToKeep(terminal);
      if (reason) {
        result.warnings.push(`${address} is kept, because ${reason}.`);
        continue;
      }
      try {
        if (!dryRun) await closeIfExited(call, terminal);
        result.removed.push({ kind: 'terminal', name: address });
        left--;
      } catch (error) {
        if (!isFailure(error) || error.code === 'cancelled') throw error;
        result.warnings.push(`${address} was not removed. ${error.message}`);
      }
    }
    if (key && !dryRun && left === 0 && terminals.length > 0) markClosed(call, key);
  }
  return result;
}

export async function prune(
  call: Call,
  { dryRun, confirmed }: { dryRun?: boolean; confirmed?: string[] },
): Promise<PruneResult> {
  const isConfirmed = (name: string) => confirmed?.includes(name) ?? true;
  const inventory = await loadInventory(call);
  const stopped = stoppedIn(inventory).filter(({ name }) => isConfirmed(name));
  if (!dryRun) for (const { key } of stopped) markClosed(call, key);
  const { removed, warnings } = await pruneTerminals(call, inventory.workspaces, { dryRun, isConfirmed });
  if (!dryRun && removed.length > 0) await saveBestEffort(saveAll(call));
  const all = [...stopped.map(({ name }): Pruned => ({ kind: 'workspace', name })), ...removed];
  call.note({ detail: dryRun ? 'dry run' : all.map(({ name }) => name).join(', ') });
  return { removed: all, warnings };
}

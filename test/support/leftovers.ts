import { readdirSync } from 'node:fs';
import { processes, processSource, requireKnown } from '../../src/core/system/processes.js';
import { processTree, sendSignal } from '../../src/core/system/terminate.js';
import { pollFor } from '../../src/core/system/waiting.js';

export const processesOf = (world) =>
  requireKnown(processSource.withVariable('HOME', world.home)).filter(({ zombie }) => !zombie);

/** The world's processes that are neither its tmux server nor part of a pane. */
export async function strayProcesses(world) {
  const listing = await world.tmux('list-panes', '-a', '-F', '#{pid} #{pane_pid}').catch(() => '');
  const rows = listing.split('\n').map((row) => row.split(' ').map(Number));
  const inPanes = processTree(rows.flatMap(([, pid]) => pid ?? [])).map(({ pid }) => pid);
  return processesOf(world)
    .filter(({ pid }) => pid !== rows[0][0] && !inPanes.includes(pid))
    .map(({ pid }) => `${pid} ${processes.argv(pid).join(' ').slice(0, 200)}`);
}

/** Ends what `World.close` cannot find under its server. Each is known by the home that only this world has. */
export function endStraysAfterwards(world) {
  const noneWasLeft = () => processesOf(world).map(({ pid }) => sendSignal(pid, 'SIGKILL')).length === 0;
  world.cleanups.push(() => pollFor(noneWasLeft, { timeoutMs: 10_000 }));
}

/** What was to be renamed into place ends in its writer's pid or a random word. Shells number their own files. */
export function draftsIn(directory) {
  const isDraft = (path) => /\.(\d{2,}|[0-9a-f]{8,})$/.test(path) && !path.includes('/shell/');
  return readdirSync(directory, { recursive: true }).filter(isDraft);
}

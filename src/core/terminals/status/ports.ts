import { processSource, UNKNOWN, type Unknown } from '../../system/processes.js';
import { treeIn } from '../../system/terminate.js';
import type { TerminalHandle } from '../handle.js';

/**
 * The TCP ports that each terminal's processes listen on, in ascending order. Of a sandbox's private network, only
 * the ports that `forwarded` gives can be reached, so only those count.
 */
export function listeningPorts(
  terminals: readonly TerminalHandle[],
  forwarded: (terminal: TerminalHandle) => readonly number[],
): Map<TerminalHandle, number[]> | Unknown {
  const living = terminals.filter(({ exited }) => !exited);
  const all = living.length > 0 ? processSource.all() : [];
  if (all === UNKNOWN) return UNKNOWN;
  const trees = living.map((one) => [one, treeIn(all, [one.pid]).map(({ pid }) => pid)] as const);
  const listeners = processSource.listeners(trees.flatMap(([, pids]) => pids));
  if (listeners === UNKNOWN) return UNKNOWN;
  return new Map(
    trees.map(([terminal, pids]) => {
      const ports = listeners
        .filter(({ pid }) => pids.includes(pid))
        .filter(({ port, isIsolated }) => !isIsolated || forwarded(terminal).includes(port))
        .map(({ port }) => port);
      return [terminal, [...new Set(ports)].sort((a, b) => a - b)];
    }),
  );
}

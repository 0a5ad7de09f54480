import type { Context } from '../../context.js';
import type { HeadlessProcess } from './pty.js';

const byAuthority = new WeakMap<Context['tmux'], Map<string, HeadlessProcess>>();

/**
 * An authority's headless terminals, by record id. Keyed on the tmux gateway, which all its call contexts
 * share.
 */
export function headlessProcesses({ tmux }: Pick<Context, 'tmux'>): Map<string, HeadlessProcess> {
  const processes = byAuthority.get(tmux) ?? new Map<string, HeadlessProcess>();
  byAuthority.set(tmux, processes);
  return processes;
}

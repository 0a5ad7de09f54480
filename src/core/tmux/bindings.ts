// Reads a key's binding. tmux 3.7 shows a listing of one line in the status bar instead of printing it, so we
// list every key.
import { randomHex } from '../system/digest.js';
import type { Command } from './syntax.js';

const SCRATCH_TABLE = `leasemux-${randomHex(8)}`;

/** A key has several spellings, such as ^G and C-g. Binding it briefly in an unused table shows tmux's own. */
export const listBindings = (key: string): Command[] => [
  ['bind', '-T', SCRATCH_TABLE, '--', key, 'send-prefix'],
  ['list-keys'],
  ['unbind', '-a', '-T', SCRATCH_TABLE],
];

/** The command that the key runs after the prefix, from the output of `listBindings`. Empty if it is free. */
export function prefixBinding(listing: string): string {
  const bindings = Array.from(
    listing.matchAll(/^bind-key +(?:-r +)?-T (\S+) +(\S+) *(.*)$/gm),
    ([, table, key, command]) => ({ table, key, command }),
  );
  const wanted = bindings.find(({ table }) => table === SCRATCH_TABLE)?.key;
  const binding = bindings.find(({ table, key }) => table === 'prefix' && key === wanted);
  // A key that is bound to no command is still taken.
  return binding ? binding.command || '{}' : '';
}

// Reads back the programs that our hooks run. They are named by absolute paths, and a tmux server can outlive
// them. Hooks that an earlier release installed have the same form.
import { decode } from './rows.js';
import type { Pane } from './snapshot.js';

/** Undoes `shellLine`. */
function shellWords(line: string): string[] {
  const words = line.match(/(?:'[^']*'|\\'|[^\s'])+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|\\(')/g, '$1$2'));
}

/** tmux, node and lmx, from a saving hook as tmux prints it. */
export function savingPrograms(hook: string): string[] {
  const [, quoted = ''] = /^if-shell -b "(.*)" /s.exec(hook) ?? [];
  const line = decode(quoted).replace(/#+(?![#[])/g, (run) => run.slice(run.length / 2));
  const words = shellWords(line);
  const save = words.indexOf('--from-hook') - 1;
  return save < 0 ? [] : [...words.slice(1, 2), ...words.slice(save - 2, save)];
}

/** The tmux that expires the pane's lease, if it has one. */
export const alarmPrograms = ({ alarmProgram }: Pane) => shellWords(alarmProgram).slice(0, 1);

// The files of a diff, and the part of the patch that belongs to each.

export interface ChangedFile {
  /** Relative to the top of the checkout. */
  path: string;
  /** The path before a rename. */
  oldPath: string | null;
  /** `type_changed` is a change between a file, a symlink and a submodule. */
  status: 'added' | 'modified' | 'deleted' | 'renamed' | 'type_changed';
  added: number;
  removed: number;
  /** Also true for a file that is over the size limit of a diff. */
  binary: boolean;
  /** Set if the patch leaves this file out because of the size limit. */
  omitted?: true;
}

/** One text for each of `files`, which must be in the patch's order. If the patch ends early, so does the list. */
export function splitPatch(patch: string, files: readonly ChangedFile[]): string[] {
  // Lines of content have a prefix, so only a header can match.
  const sections = patch === '' ? [] : patch.split(/(?<=\n)(?=diff --git )/);
  const texts: string[] = [];
  let next = 0;
  for (const { status, omitted } of files) {
    if (!omitted && next >= sections.length) break;
    // git prints a change of type as a deletion and an addition.
    const count = omitted ? 0 : status === 'type_changed' ? 2 : 1;
    texts.push(sections.slice(next, next + count).join(''));
    next += count;
  }
  return texts;
}

export function totalsOf(files: readonly ChangedFile[]): { added: number; removed: number } {
  const sum = (key: 'added' | 'removed') => files.reduce((total, file) => total + file[key], 0);
  return { added: sum('added'), removed: sum('removed') };
}

export const pathsOf = ({ path, oldPath }: ChangedFile) => (oldPath === null ? [path] : [oldPath, path]);

export const fileLabel = (file: ChangedFile) => pathsOf(file).join(' → ');

export const linesLabel = ({ added, removed }: { added: number; removed: number }) => `+${added} −${removed}`;

import { delimiter, dirname, join } from 'node:path';
import type { Environment } from '../../system/environment.js';
import { findProgram, isWithin, readIfPossible, realPathOrNull } from '../../system/files.js';
import { programMissing, requireSupportedPlatform, startsOutOfReach } from './availability.js';
import { installCommitGuard } from './commit-guard.js';
import { type Confinement, isConfining, summarise } from './confinement.js';
import { mountArguments } from './mounts.js';
import { runFolderArguments } from './run-folder.js';
import { writeSeccompProgram } from './seccomp.js';
import { maskedCheckouts, placeholderArguments, placeholdersFor } from './tracked-files.js';
import { type Exceptions, buildView, type View } from './view.js';

export { probeSandbox } from './availability.js';
export { socketVariables } from './known-paths.js';

export interface SandboxOptions extends Exceptions {
  /** Only read, for PATH and TMUX_TMPDIR. The sandbox inherits the environment that it is started with. */
  env: Environment;
  cwd: string;
  argv: readonly string[];
  /** Where the seccomp program is written. The commit guard goes beside it. */
  filterPath: string;
}

// bubblewrap takes its filter only from a descriptor, and tmux passes none.
const OPEN_FILTER = 'exec "$@" 9<"$0"';

// In bubblewrap's process group, Ctrl-C would end the sandbox, and tmux would call the program "bwrap".
// Shells need this too, and it must be bash: that group has no number inside, and dash exits with 2 when
// it cannot hand the terminal back. Nobody could resume a stopped job, so that is done here, by recursion
// because a stop breaks bash's loops.
const RUN_AS_JOB = [
  '[ -t 0 ] || exec -- "$@"',
  'finish() { [ -n "$(jobs -s)" ] || exit "$1"; fg >/dev/null; finish $?; }',
  'set -m',
  '(exec -- "$@")',
  'finish $?',
].join('; ');

/** Skips what an earlier sandbox could have planted, such as node_modules/.bin/bwrap. */
function findTool(name: string, env: Environment, root: string, view: View): string | undefined {
  const isPlantable = (path: string) =>
    view.accessAt(path) === 'write' && (isWithin(root, path) || view.accessAt('/') !== 'write');
  return (env.PATH ?? '/usr/bin:/bin')
    .split(delimiter)
    .filter((folder) => !isPlantable(realPathOrNull(folder) ?? folder))
    .flatMap((folder) => findProgram(name, { PATH: folder }) ?? [])
    .flatMap((path) => realPathOrNull(path) ?? [])
    .find((path) => !isPlantable(path));
}

/** prlimit fails if it is asked to raise the limit. */
function inheritedProcessLimit(): number {
  return Number(
    /^Max processes +\S+ +(\d+)/m.exec(readIfPossible('/proc/self/limits') ?? '')?.[1] ?? Infinity,
  );
}

/** The argv that runs `options.argv` under an expanded confinement. It holds for the files that exist now. */
export function sandboxArgv(confinement: Confinement, options: SandboxOptions): string[] {
  if (!isConfining(confinement)) return [...options.argv];
  requireSupportedPlatform(process);
  const { env, argv, filterPath } = options;
  const { network, maxProcesses } = summarise(confinement);

  writeSeccompProgram(filterPath);
  const view = buildView(confinement, { ...options, readOnly: [...options.readOnly, filterPath] }, env);
  const cwd = realPathOrNull(options.cwd) ?? options.cwd;
  if (view.accessAt(cwd) === 'none') throw startsOutOfReach(cwd);

  const tool = (name: string, packageName: string) => {
    const path = findTool(name, env, confinement.root, view);
    if (!path) throw programMissing(name, packageName);
    return path;
  };
  const bubblewrap = (additions: string[]) => [
    ...['/bin/sh', '-c', OPEN_FILTER, filterPath, tool('bwrap', 'bubblewrap')],
    ...['--unshare-user', '--unshare-pid', '--unshare-ipc', ...(network ? [] : ['--unshare-net'])],
    ...['--cap-drop', 'ALL', '--die-with-parent', '--seccomp', '9'],
    ...mountArguments(view, [...runFolderArguments(network), ...additions]),
    ...['--chdir', cwd, '--'],
  ];
  const checkouts = maskedCheckouts(view, confinement.home);
  return [
    ...bubblewrap([
      ...placeholderArguments(placeholdersFor(checkouts, [...bubblewrap([]), 'git'], env)),
      ...installCommitGuard(checkouts, join(dirname(filterPath), 'git')),
    ]),
    // Set inside, where the kernel counts this sandbox's processes and not all of the user's.
    ...(maxProcesses === null
      ? []
      : [tool('prlimit', 'util-linux'), `--nproc=${Math.min(maxProcesses, inheritedProcessLimit())}`, '--']),
    // -p keeps BASH_ENV and exported functions from acting on this script.
    ...[tool('bash', 'bash'), '--norc', '-pc', RUN_AS_JOB, 'sandbox', ...argv],
  ];
}

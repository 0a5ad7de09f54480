import { delimiter, dirname, join } from 'node:path';
import type { Environment } from '../../system/environment.js';
import { findProgram, readIfPossible, realPathOrNull } from '../../system/files.js';
import { probeSandbox, programMissing, requireSupportedPlatform, cwdInaccessible } from './availability.js';
import { installCommitGuard } from './commit-guard.js';
import { type Confinement, isConfining, isPlantable, summarise } from './confinement.js';
import type { Sandbox } from './interface.js';
import { mountArguments } from './mounts.js';
import { runFolderArguments } from './run-folder.js';
import { writeSeccompProgram } from './seccomp.js';
import { maskedCheckouts, placeholderArguments, placeholdersFor } from './tracked-files.js';
import { type Exceptions, buildView, type View } from './view.js';

export interface SandboxOptions extends Exceptions {
  /** Used only to read PATH and TMUX_TMPDIR. The sandbox inherits the environment that it is started with. */
  env: Environment;
  cwd: string;
  argv: readonly string[];
  /** Where to write the seccomp program. The commit guard is written next to it. */
  filterPath: string;
}

// bubblewrap reads its seccomp filter only from a file descriptor, and tmux cannot pass one.
const OPEN_FILTER = 'exec "$@" 9<"$0"';

// Runs the program as a foreground job. In bubblewrap's process group, Ctrl-C would kill the sandbox, and
// tmux would report the command as "bwrap". Shells need this too, and the wrapper must be bash: that group
// has no id inside the pid namespace, and dash exits with 2 when it cannot give the terminal back. The script
// also resumes a stopped job, since nothing else could. It recurses because a stop breaks bash's loops.
const RUN_AS_JOB = [
  '[ -t 0 ] || exec -- "$@"',
  'finish() { [ -n "$(jobs -s)" ] || exit "$1"; fg >/dev/null; finish $?; }',
  'set -m',
  '(exec -- "$@")',
  'finish $?',
].join('; ');

/**
 * Finds a program on PATH, skipping any that a sandbox could have written, such as node_modules/.bin/bwrap.
 */
function findTool(name: string, env: Environment, root: string, view: View): string | undefined {
  const isTrusted = (path: string) => !isPlantable(path, root, view.accessAt);
  return (env.PATH ?? '/usr/bin:/bin')
    .split(delimiter)
    .filter((folder) => isTrusted(realPathOrNull(folder) ?? folder))
    .flatMap((folder) => findProgram(name, { PATH: folder }) ?? [])
    .flatMap((path) => realPathOrNull(path) ?? [])
    .find(isTrusted);
}

/** The current hard limit. prlimit fails if it is asked to raise it. */
function inheritedProcessLimit(): number {
  return Number(
    /^Max processes +\S+ +(\d+)/m.exec(readIfPossible('/proc/self/limits') ?? '')?.[1] ?? Infinity,
  );
}

/**
 * Wraps `options.argv` in a sandbox, based on the files that exist now. Patterns must already be expanded.
 */
export function sandboxArgv(confinement: Confinement, options: SandboxOptions): string[] {
  if (!isConfining(confinement)) return [...options.argv];
  requireSupportedPlatform(process);
  const { env, argv, filterPath } = options;
  const { network, maxProcesses } = summarise(confinement);

  writeSeccompProgram(filterPath);
  const view = buildView(confinement, { ...options, readOnly: [...options.readOnly, filterPath] }, env);
  const cwd = realPathOrNull(options.cwd) ?? options.cwd;
  if (view.accessAt(cwd) === 'none') throw cwdInaccessible(cwd);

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
    // Set the limit inside the sandbox, where the kernel counts only its processes and not all of the user's.
    ...(maxProcesses === null
      ? []
      : [tool('prlimit', 'util-linux'), `--nproc=${Math.min(maxProcesses, inheritedProcessLimit())}`, '--']),
    // -p stops BASH_ENV and exported functions from affecting this script.
    ...[tool('bash', 'bash'), '--norc', '-pc', RUN_AS_JOB, 'sandbox', ...argv],
  ];
}

export const bubblewrapSandbox: Sandbox = {
  wrap: ({ confinement, folder, ...options }, argv) =>
    sandboxArgv(confinement, { ...options, argv, filterPath: join(folder, 'seccomp') }),
  verify: (request) => probeSandbox(bubblewrapSandbox.wrap(request, ['true']), request.env),
};

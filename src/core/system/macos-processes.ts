// Answers questions about processes with ps and lsof, for a system without /proc.
import { spawnSync } from 'node:child_process';
import { systemCodeOf } from '../errors.js';
import { isFile } from './files.js';
import { parseLsofListeners } from './listening.js';
import { type ProcessSource, UNKNOWN, type Unknown } from './process-source.js';
import { parsePs, PS_COLUMNS, type PsRow, splitCommandLine } from './ps-output.js';

const TIMEOUT_MS = 5000;
/** One check takes up to two ps, and a waiting run may start two a second. */
const POLL_INTERVAL_MS = 1200;

function run(program: string, args: readonly string[]) {
  const env = { PATH: '/bin:/usr/bin:/usr/sbin', LC_CTYPE: 'en_US.UTF-8', LC_TIME: 'C', TZ: 'UTC' };
  const limits = { timeout: TIMEOUT_MS, killSignal: 'SIGKILL', maxBuffer: Infinity } as const;
  return spawnSync(program, args, { env, encoding: 'utf8', ...limits });
}

/** The only proof that a process is gone: ps exits with 1 both when it finds nothing and when it fails. */
function isGone(pid: number): boolean {
  if (!(pid > 0)) return true;
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) !== 'EPERM';
  }
}

const format = ['-ww', ...PS_COLUMNS.flatMap((name) => ['-o', `${name}=`])];

function rowsOf({ status, stdout }: ReturnType<typeof run>): PsRow[] | Unknown {
  const rows = status === 0 ? parsePs(stdout) : [];
  return rows.length > 0 ? rows : UNKNOWN;
}

let environmentOption = '-E';

/** Each row's command line is followed by its environment, if the system shows that. */
function rowsWithEnvironment(selection: readonly string[]): PsRow[] | Unknown {
  const result = run('ps', [environmentOption, ...selection, ...format]);
  if (environmentOption !== '-E' || !result.status || !/usage:/i.test(result.stderr)) return rowsOf(result);
  // Only Apple's ps has -E. The others use the traditional spelling.
  environmentOption = 'e';
  return rowsWithEnvironment(selection);
}

/** Lets consecutive questions share one ps. It is cleared at the next `await`, so a later check is fresh. */
const recentRows = new Map<number, PsRow>();

function list(selection: readonly string[]): PsRow[] | Unknown {
  const rows = rowsOf(run('ps', [...selection, ...format]));
  if (rows === UNKNOWN) return UNKNOWN;
  for (const row of rows) recentRows.set(row.pid, row);
  queueMicrotask(() => recentRows.clear());
  return rows;
}

function rowOf(pid: number): PsRow | null | Unknown {
  if (isGone(pid)) return null;
  if (!recentRows.has(pid)) list(['-p', String(pid)]);
  return recentRows.get(pid) ?? (isGone(pid) ? null : UNKNOWN);
}

const valueIn = ({ commandLine }: PsRow, name: string) =>
  commandLine
    .split(' ')
    .findLast((word) => word.startsWith(`${name}=`))
    ?.slice(name.length + 1);

export const macosProcesses: ProcessSource = {
  pollIntervalMs: POLL_INTERVAL_MS,
  startTimeResolutionMs: 1000,
  tracksSessions: false,
  exposesEnvironments: false,
  inspect: rowOf,
  all: () => list(['-A']),
  children(pid) {
    const rows = list(['-A']);
    return rows === UNKNOWN ? UNKNOWN : rows.filter(({ parent }) => parent === pid).map((row) => row.pid);
  },
  argv(pid) {
    const row = rowOf(pid);
    return row === UNKNOWN ? UNKNOWN : splitCommandLine(row?.commandLine ?? '', isFile);
  },
  age: ({ startTime }) => Date.now() - Number(startTime),
  executable(pid) {
    const row = rowOf(pid);
    return row && row !== UNKNOWN ? row.name : UNKNOWN;
  },
  cwd(pid) {
    if (isGone(pid)) return UNKNOWN;
    const { status, stdout } = run('lsof', ['-a', '-p', String(pid), '-d', 'cwd', '-Fn']);
    return (status === 0 && /^n(\/.*)$/m.exec(stdout)?.[1]) || UNKNOWN;
  },
  openFiles(pid) {
    const { status, stdout } = run('lsof', ['-p', String(pid), '-Fn']);
    return status === 0 ? (stdout.match(/(?<=^n)\/.*$/gm) ?? []) : UNKNOWN;
  },
  listeners(pids) {
    if (pids.length === 0) return [];
    const { status, stdout } = run('lsof', ['-anP', '-p', pids.join(), '-iTCP', '-sTCP:LISTEN', '-Fn']);
    // lsof exits with 1 if one of the processes has no such socket.
    return status === 0 || status === 1 ? parseLsofListeners(stdout) : UNKNOWN;
  },
  // ps joins the variables with spaces, so their values cannot be recovered.
  environment: () => UNKNOWN,
  variable(pid, name) {
    if (isGone(pid)) return undefined;
    const rows = rowsWithEnvironment(['-p', String(pid)]);
    const row = rows === UNKNOWN ? undefined : rows[0];
    // macOS hides the whole environment of a protected program.
    return row && valueIn(row, 'PATH') !== undefined ? valueIn(row, name) : UNKNOWN;
  },
  withVariable(name, value) {
    const rows = rowsWithEnvironment(['-A']);
    return rows === UNKNOWN ? UNKNOWN : rows.filter((row) => valueIn(row, name) === value);
  },
  bytesRead: () => UNKNOWN,
  sleep: () => UNKNOWN,
  foregroundSleeps: () => UNKNOWN,
  ownPid: (pid) => pid,
  bootId: () => '',
  pidNamespace: () => '',
};

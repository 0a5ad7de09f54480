// Answers questions about processes from /proc.
import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { systemCodeOf } from '../errors.js';
import { readIfPossible, realPathOrNull } from './files.js';
import { type Listener, parseProcListeners } from './listening.js';
import { type ProcessInfo, type ProcessSource, type Sleep, UNKNOWN, type Unknown } from './process-source.js';

const TICK_MS = 10;
/** The device number of /dev/tty, the alias for a process's controlling terminal. */
const OWN_TERMINAL = 5 << 8;

/** Empty if the process has exited. Any other error, such as too many open files, proves nothing. */
function read(pid: number, file: string): string | Unknown {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch (error) {
    return ['ENOENT', 'ESRCH'].includes(systemCodeOf(error) ?? '') ? '' : UNKNOWN;
  }
}

export function parseStat(stat: string): ProcessInfo {
  // The name may itself contain spaces and parentheses.
  const nameEnd = stat.lastIndexOf(')');
  const fields = stat.slice(nameEnd + 2).split(' ');
  const zombie = fields[0] === 'Z' || fields[0] === 'X';
  return {
    pid: parseInt(stat, 10),
    name: stat.slice(stat.indexOf('(') + 1, nameEnd),
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    foregroundGroup: Number(fields[5]),
    startTime: fields[19] ?? '',
    zombie,
    stopped: fields[0] === 'T',
    waitStatus: zombie && fields[49] ? Number(fields[49]) : null,
  };
}

function inspect(pid: number): ProcessInfo | null | Unknown {
  const stat = read(pid, 'stat');
  if (stat === UNKNOWN) return UNKNOWN;
  return stat ? parseStat(stat) : null;
}

function all(): ProcessInfo[] | Unknown {
  try {
    return readdirSync('/proc')
      .filter((entry) => /^\d+$/.test(entry))
      .map((entry) => inspect(Number(entry)))
      .filter((info) => info !== null && info !== UNKNOWN); // `hidepid` makes other users' unreadable.
  } catch {
    return UNKNOWN;
  }
}

function children(pid: number): number[] | Unknown {
  const list = read(pid, `task/${pid}/children`);
  return list === UNKNOWN ? UNKNOWN : list.split(' ').filter(Boolean).map(Number);
}

function variable(pid: number, name: string): string | undefined | Unknown {
  const environ = read(pid, 'environ');
  if (environ === UNKNOWN) return UNKNOWN;
  const entries = `\0${environ}\0`;
  const start = entries.lastIndexOf(`\0${name}=`);
  return start === -1 ? undefined : entries.slice(start + name.length + 2, entries.indexOf('\0', start + 1));
}

function bytesRead(pid: number): number | Unknown {
  const own = /^rchar: (\d+)/.exec(readIfPossible(`/proc/${pid}/io`) ?? '')?.[1];
  const pids = children(pid);
  if (own === undefined || pids === UNKNOWN) return UNKNOWN;
  const counts = pids.map(bytesRead).filter((count) => count !== UNKNOWN);
  return counts.reduce((sum, count) => sum + count, Number(own));
}

function openFiles(pid: number): string[] | Unknown {
  try {
    return readdirSync(`/proc/${pid}/fd`).flatMap((name) => realPathOrNull(`/proc/${pid}/fd/${name}`) ?? []);
  } catch {
    return UNKNOWN;
  }
}

/** Empty if the process has exited, or belongs to another user. */
function linkTarget(path: string): string {
  try {
    return readlinkSync(path);
  } catch {
    return '';
  }
}

function socketInodes(pid: number): string[] {
  try {
    return readdirSync(`/proc/${pid}/fd`).flatMap(
      (name) => /^socket:\[(\d+)/.exec(linkTarget(`/proc/${pid}/fd/${name}`))?.[1] ?? [],
    );
  } catch {
    return [];
  }
}

function listeners(pids: readonly number[]): Listener[] | Unknown {
  const ownNetwork = linkTarget('/proc/self/ns/net');
  // The kernel takes milliseconds to write a table, so each network's is read once.
  const tables = new Map<string, Map<string, number>>();
  const found: Listener[] = [];
  for (const pid of pids) {
    const inodes = socketInodes(pid);
    if (inodes.length === 0) continue;
    const network = linkTarget(`/proc/${pid}/ns/net`);
    if (!tables.has(network)) {
      const v4 = read(pid, 'net/tcp');
      const v6 = read(pid, 'net/tcp6');
      if (v4 === UNKNOWN || v6 === UNKNOWN) return UNKNOWN;
      if (v4 !== '') tables.set(network, new Map(parseProcListeners(v4 + v6)));
    }
    const ports = inodes.flatMap((inode) => tables.get(network)?.get(inode) ?? []);
    found.push(...ports.map((port) => ({ pid, port, isIsolated: network !== ownNetwork })));
  }
  return found;
}

function hasTerminalInEpoll(pid: number, tty: string): boolean {
  const descriptors = `/proc/${pid}/fd`;
  try {
    const devices = [statSync(tty).rdev, OWN_TERMINAL];
    return readdirSync(descriptors)
      .filter((descriptor) => readlinkSync(`${descriptors}/${descriptor}`) === 'anon_inode:[eventpoll]')
      .flatMap((epoll) => [
        ...(readIfPossible(`/proc/${pid}/fdinfo/${epoll}`) ?? '').matchAll(/^tfd: +(\d+) +events: +(\w+)/gm),
      ])
      .filter(([, , events = '0']) => parseInt(events, 16) & 1)
      .some(([, watched]) => devices.includes(statSync(`${descriptors}/${watched}`).rdev));
  } catch {
    // The process has exited, or belongs to another user.
    return false;
  }
}

function sleepOf(pid: number, tty: string): Sleep {
  const channel = readIfPossible(`/proc/${pid}/wchan`) ?? '';
  if (/ep_poll|epoll/.test(channel)) return hasTerminalInEpoll(pid, tty) ? 'terminal_epoll' : 'other';
  return /select|poll/.test(channel) ? 'select' : 'other';
}

export const linuxProcesses: ProcessSource = {
  pollIntervalMs: 0,
  startTimeResolutionMs: TICK_MS,
  tracksSessions: true,
  exposesEnvironments: true,
  inspect,
  all,
  children,
  variable,
  bytesRead,
  openFiles,
  listeners,
  argv(pid) {
    const line = read(pid, 'cmdline');
    return line === UNKNOWN ? UNKNOWN : line.split('\0').filter(Boolean);
  },
  age({ startTime }) {
    const uptime = readIfPossible('/proc/uptime');
    return uptime === null ? UNKNOWN : parseFloat(uptime) * 1000 - Number(startTime) * TICK_MS;
  },
  executable(pid) {
    try {
      return readlinkSync(`/proc/${pid}/exe`).replace(/ \(deleted\)$/, '');
    } catch {
      return UNKNOWN;
    }
  },
  cwd: (pid) => realPathOrNull(`/proc/${pid}/cwd`) ?? UNKNOWN,
  environment(pid) {
    const entries = read(pid, 'environ');
    if (entries === UNKNOWN || entries === '') return UNKNOWN;
    const pairs = entries.matchAll(/([^=\0]+)=([^\0]*)/g);
    return Object.fromEntries(Array.from(pairs, ([, name = '', value = '']) => [name, value]));
  },
  withVariable(name, value) {
    const table = all();
    return table === UNKNOWN ? UNKNOWN : table.filter(({ pid }) => variable(pid, name) === value);
  },
  sleep: sleepOf,
  foregroundSleeps(pid, tty) {
    const leader = inspect(pid);
    const table = all();
    if (leader === UNKNOWN || table === UNKNOWN) return UNKNOWN;
    return table.filter(({ group }) => group === leader?.foregroundGroup).map((one) => sleepOf(one.pid, tty));
  },
  ownPid: (pid) => Number(/^NSpid:.*\s(\d+)$/m.exec(readIfPossible(`/proc/${pid}/status`) ?? '')?.[1] ?? pid),
  bootId: () => (readIfPossible('/proc/sys/kernel/random/boot_id') ?? '').replace(/[^0-9a-f]/g, ''),
  pidNamespace: () => readlinkSync('/proc/self/ns/pid').replace(/\D/g, ''),
};

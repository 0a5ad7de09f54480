// Parses the tables of listening TCP sockets.

export interface Listener {
  pid: number;
  port: number;
  /** It listens in another network namespace, such as a sandbox's, so the port is not ours to connect to. */
  isIsolated: boolean;
}

/** The listening ports in /proc/net/tcp or tcp6, by their socket's inode. */
export function parseProcListeners(table: string): [inode: string, port: number][] {
  return Array.from(
    table.matchAll(/^ *\d+: \w+:(\w+) \w+:\w+ 0A(?: +\S+){5} +(\d+)/gm),
    ([, port = '', inode = '']) => [inode, parseInt(port, 16)],
  );
}

/** Parses `lsof -Fn`, in which a line with a pid is followed by lines with that process's addresses. */
export function parseLsofListeners(output: string): Listener[] {
  return output.split(/^p/m).flatMap((section) =>
    Array.from(section.matchAll(/^n.*:(\d+)$/gm), ([, port]) => ({
      pid: parseInt(section, 10),
      port: Number(port),
      isIsolated: false,
    })),
  );
}

// Plans the two processes that connect a sandbox to the outside, and start and end with its terminal: the sidecar
// outside (src/helpers/sidecar.ts), and the relay inside (src/helpers/relay.ts).
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../context.js';
import { shellLine } from '../format/text.js';
import type { HostList, Mount, Profile } from '../store/profile-format.js';
import type { Variables } from '../system/environment.js';
import { makeFolder } from '../system/files.js';
import { helperArgv, helperPath } from '../system/helpers.js';
import type { Service } from '../system/socket-service.js';
import type { Requester } from './network/host-approvals.js';
import { networkAccessOf } from './network/host-list.js';
import type { RelayConfig } from './network/relay-protocol.js';
import { allowedLocalPorts, proxyVariables, relayVariables, upstreamVariables } from './network/variables.js';
import { confinementOf } from './profile.js';
import type { AgentFiles } from './sandbox/agent-files.js';
import { protectsAgents } from './sandbox/confinement.js';

export interface SidecarRequest {
  profile: Profile;
  folders: { root: string };
  /** The terminal's address. */
  terminal: string;
  /** Who asks for hosts, in the Inbox and the journal. */
  actor: string;
  /** The workspace's ports. They are forwarded only with a host list. */
  ports: readonly number[];
  services?: readonly Service[];
  /** The logins to keep in sync, and the paths to watch because no mount can protect them. */
  agentFiles?: AgentFiles;
}

export interface Sidecar {
  /** What the sandbox must be able to read. */
  shared: Mount[];
  env: Variables;
  unset: string[];
  /** Wraps the command that starts the sandbox. */
  outside(argv: readonly string[]): string[];
  /** Wraps the command that the sandbox runs. */
  inside(argv: readonly string[]): string[];
}

/** What the sidecar is told. It is fixed at launch, in a file that the sandbox cannot reach. */
export interface SidecarConfig {
  sockets: string;
  store: { folder: string; server: string };
  requester: Requester;
  lists: HostList[];
  ports: readonly number[];
  upstream: Variables;
  services: readonly Service[];
  agentFiles?: AgentFiles;
}

/** A socket's full path may exceed the kernel's limit, so change to this directory and use the bare name. */
export const socketFolder = ({ root }: { root: string }) => join(root, 'sockets');

/** Runs `argv` in place of the shell, so the terminal's process stays the same. If `line` fails, nothing runs. */
const after = (line: string, argv: readonly string[]) => [
  '/bin/sh',
  '-c',
  `${line} && exec "$@"`,
  'sh',
  ...argv,
];

/** Returns undefined if the sandbox needs nothing from the outside. */
export function planSidecar(
  { env, store }: Context,
  { profile, folders, terminal, actor, ports, services = [], agentFiles }: SidecarRequest,
): Sidecar | undefined {
  const confinement = confinementOf(profile);
  const access = networkAccessOf(confinement.layers);
  const lists = Array.isArray(access) ? access : [];
  const hasProxy = lists.length > 0;
  if (!hasProxy && services.length === 0 && !agentFiles) return undefined;
  const sockets = makeFolder(socketFolder(folders));
  // An agent needs its own loopback and a local model at once, and no_proxy cannot tell them apart.
  const localPorts = protectsAgents(confinement)
    ? allowedLocalPorts(lists).filter((port) => !ports.includes(port))
    : [];
  const relay: RelayConfig = { sockets, ports, localPorts };
  const config: SidecarConfig = {
    sockets,
    store: { folder: store.folder, server: store.server },
    requester: { actor, terminal, workspace: profile.root, cwd: profile.root },
    lists,
    ports,
    upstream: upstreamVariables(env),
    services,
    agentFiles,
  };
  return {
    shared: [sockets, process.execPath, helperPath('relay')].map((path) => ({ path, access: 'read' })),
    env: hasProxy ? relayVariables(lists, localPorts) : {},
    // The user's own values may contain a password.
    unset: hasProxy ? proxyVariables : [],
    outside(argv) {
      const path = join(folders.root, 'sidecar.json');
      writeFileSync(path, JSON.stringify(config), { mode: 0o600 });
      return after(`${shellLine(helperArgv('sidecar', path))} $$`, argv);
    },
    inside: (argv) =>
      hasProxy ? after(shellLine(helperArgv('relay', JSON.stringify(relay))), argv) : [...argv],
  };
}

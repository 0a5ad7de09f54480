// The profile as stored in a terminal's record. These types are a stored format, and must stay compatible.
import type { ProfileDeclaration, SecretPointer } from '../config/schema.js';

export type Mode = 'read-only' | 'workspace-write' | 'full-access';

export interface Mount {
  path: string;
  access: 'read' | 'write';
}

/** A glob, and the real directory that it is relative to. */
export interface PathPattern {
  base: string;
  glob: string;
}

/** The hosts that a sandbox may reach through its proxy. Entries are in the syntax of config/host-entry.ts. */
export interface HostList {
  allow: string[];
  deny: string[];
  /** Whether the user is asked about any other host. */
  ask: boolean;
}

/** The sandbox settings of one profile definition. Paths are absolute, with symlinks resolved. */
export interface Layer {
  mode: Mode;
  /** False if `hosts` is set, so a version that does not know host lists starts it with no network. */
  network: boolean;
  hosts?: HostList;
  mounts: Mount[];
  hide: string[];
  show: string[];
  /** Each pattern is also in `hide` as a literal path, since a file name may contain [ or *. */
  hidePatterns?: PathPattern[];
  showPatterns?: PathPattern[];
  /** Environment variable names, in which `*` is a wildcard. */
  hideVariables: string[];
  maxProcesses: number | null;
  /** Set for a confined coding agent and all that it starts: the settings and logins of agents are out of reach. */
  protectsAgents?: true;
}

export interface CommandRule {
  command: string;
  reason?: string;
}

export interface CommandRules {
  /** If absent, every command is allowed unless an ask or deny rule matches it. */
  allow?: CommandRule[];
  ask: CommandRule[];
  deny: CommandRule[];
}

export interface ProfileLayer {
  name: string;
  source: 'built-in' | 'user' | 'project';
  /** The directory that relative script and secret paths are resolved against. */
  base: string;
  sandbox: Layer;
  /** Shown to the user only, never to an agent. */
  hideReasons: { path: string; reason: string }[];
  cwd?: string;
  env: [string, string | SecretPointer][];
  commands: CommandRules;
  policy: string[];
  limits: NonNullable<ProfileDeclaration['limits']>;
  /** Warnings about declared settings that have no effect. */
  warnings?: string[];
}

/** Contains pointers to secrets, never their values. */
export interface Profile {
  root: string;
  home: string;
  layers: ProfileLayer[];
}

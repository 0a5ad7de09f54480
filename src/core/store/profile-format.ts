// A profile as a terminal's record keeps it, so these shapes are a stored format.
import type { ProfileDeclaration, SecretPointer } from '../config/schema.js';

export type Mode = 'read-only' | 'workspace-write' | 'full-access';

export interface Mount {
  path: string;
  access: 'read' | 'write';
}

/** A glob, and the real directory from which it is matched. */
export interface PathPattern {
  base: string;
  glob: string;
}

/** One profile. Its paths are absolute and real. */
export interface Layer {
  mode: Mode;
  network: boolean;
  mounts: Mount[];
  hide: string[];
  show: string[];
  /** Each is also in `hide` as it is spelt, since a name may have [ or * in it. */
  hidePatterns?: PathPattern[];
  showPatterns?: PathPattern[];
  /** Names in which `*` stands for any text. */
  hideVariables: string[];
  maxProcesses: number | null;
}

export interface CommandRule {
  command: string;
  reason?: string;
}

export interface CommandRules {
  /** Absent: everything that no rule stops. */
  allow?: CommandRule[];
  ask: CommandRule[];
  deny: CommandRule[];
}

export interface ProfileLayer {
  name: string;
  source: 'built-in' | 'user' | 'project';
  /** Relative script and secret paths start here. */
  base: string;
  sandbox: Layer;
  /** For the person's eyes only. */
  hideReasons: { path: string; reason: string }[];
  cwd?: string;
  env: [string, string | SecretPointer][];
  commands: CommandRules;
  policy: string[];
  limits: NonNullable<ProfileDeclaration['limits']>;
  /** About settings of its declaration that have no effect. */
  warnings?: string[];
}

/** It holds pointers to secrets, never their values. */
export interface Profile {
  root: string;
  home: string;
  layers: ProfileLayer[];
}

// What a platform must provide to enforce a profile. To add one, implement `Sandbox` and list it in platform.ts.
import type { Environment } from '../../system/environment.js';
import type { Confinement } from './confinement.js';
import type { Exceptions } from './view.js';

export interface SandboxRequest extends Exceptions {
  /** Its patterns are already expanded. */
  confinement: Confinement;
  /** Used only to find programs and tmux's sockets. The sandbox inherits the environment that it is started with. */
  env: Environment;
  cwd: string;
  /** A folder for the implementation's own files, inside an unreachable path. */
  folder: string;
}

export interface Sandbox {
  /** Throws `sandbox_unavailable` unless this request really starts. */
  verify(request: SandboxRequest): Promise<void>;
  /** The command that runs `argv` in the sandbox, as the terminal's foreground job. */
  wrap(request: SandboxRequest, argv: readonly string[]): string[];
}

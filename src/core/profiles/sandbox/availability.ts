import { LeasemuxError } from '../../errors.js';
import type { Environment } from '../../system/environment.js';
import { execute } from '../../system/execute.js';
import { filteredArchitectures } from './seccomp.js';

const PROBE_TIMEOUT_MS = 10_000;

const unavailable = (message: string, hint: string) =>
  new LeasemuxError('sandbox_unavailable', message, hint);

export function requireSupportedPlatform({ platform, arch }: { platform: string; arch: string }): void {
  if (platform === 'linux' && filteredArchitectures.includes(arch)) return;
  throw unavailable(
    `The sandbox needs Linux on x86-64 or arm64, and this is ${platform} on ${arch}.`,
    'Run leasemux in a Linux virtual machine, or use a profile that needs no sandbox.',
  );
}

export function programMissing(program: string, packageName: string): LeasemuxError {
  return unavailable(
    `The sandbox needs ${program}, which was not found on PATH. Directories that the sandbox can write to are not searched.`,
    `Install the ${packageName} package, for example: sudo apt-get install ${packageName}`,
  );
}

export function cwdInaccessible(cwd: string): LeasemuxError {
  return unavailable(
    `Cannot start the terminal in ${cwd}: its sandbox has no access to that directory.`,
    'Start it in another directory, or add this one to paths.show in the profile.',
  );
}

function hintFor(reason: string): string {
  if (/namespace|[ug]id map|RTM_NEW/.test(reason)) {
    return (
      'User namespaces are restricted here. On Ubuntu 24.04 and later, give bwrap an AppArmor profile that ' +
      'allows "userns". Elsewhere, check the sysctls user.max_user_namespaces and ' +
      'kernel.unprivileged_userns_clone. A container must be started with permission to create namespaces.'
    );
  }
  return /mount proc|pivot_root|make \/ slave/.test(reason)
    ? 'This looks like a container that forbids mounts. Allow them, or run leasemux outside it.'
    : 'Check the paths in the profile, and that this works: bwrap --unshare-user --ro-bind / / true';
}

/**
 * Tests the sandbox by starting one, which is the only reliable check. The argv must run `true` in a sandbox.
 */
export async function probeSandbox(
  [program = '', ...args]: readonly string[],
  env: Environment,
): Promise<void> {
  const { status, stderr, timedOut } = await execute(program, args, { env, timeoutMs: PROBE_TIMEOUT_MS });
  if (status === 0) return;
  const ending = timedOut ? 'it timed out' : `it exited with status ${status ?? 'unknown'}`;
  const reason = stderr.trim().split('\n').at(-1) || ending;
  throw unavailable(`The sandbox cannot start: ${reason.replace(/\.$/, '')}.`, hintFor(reason));
}

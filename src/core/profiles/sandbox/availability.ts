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
    'Run leasemux in a Linux virtual machine, or use a profile that does not confine.',
  );
}

export function programMissing(program: string, packageName: string): LeasemuxError {
  return unavailable(
    `The sandbox needs ${program}, which is not installed, or not on PATH outside the folders that it may write to.`,
    `Install the ${packageName} package, as in: sudo apt-get install ${packageName}`,
  );
}

export function startsOutOfReach(cwd: string): LeasemuxError {
  return unavailable(
    `The terminal would start in ${cwd}, which its sandbox cannot reach.`,
    'Start it in another directory, or name this one under paths.show in the profile.',
  );
}

function remedyFor(complaint: string): string {
  if (/namespace|[ug]id map|RTM_NEW/.test(complaint)) {
    return (
      'User namespaces are restricted here. On Ubuntu 24.04 and later, give bwrap an AppArmor profile that ' +
      'allows "userns". Elsewhere, check the sysctls user.max_user_namespaces and ' +
      'kernel.unprivileged_userns_clone. A container must be started with leave to create namespaces.'
    );
  }
  return /mount proc|pivot_root|make \/ slave/.test(complaint)
    ? 'This looks like a container that forbids mounts. Allow them, or run leasemux outside it.'
    : 'Check the paths in the profile, and that this works: bwrap --unshare-user --ro-bind / / true';
}

/** Only a real launch tells whether the sandbox works. `argv` is that of a sandbox that runs `true`. */
export async function probeSandbox(
  [program = '', ...args]: readonly string[],
  env: Environment,
): Promise<void> {
  const { status, stderr, timedOut } = await execute(program, args, { env, timeoutMs: PROBE_TIMEOUT_MS });
  if (status === 0) return;
  const ending = timedOut ? 'it did not answer in time' : `it ended with status ${status ?? 'unknown'}`;
  const complaint = stderr.trim().split('\n').at(-1) || ending;
  throw unavailable(`The sandbox cannot start: ${complaint.replace(/\.$/, '')}.`, remedyFor(complaint));
}

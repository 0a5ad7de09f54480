import { locateIn, scriptHash, trustedProject } from '../config/project.js';
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import type { ProfileLayer } from '../store/profile-format.js';
import { execute, type Execution } from '../system/execute.js';
import { isFile } from '../system/files.js';
import { shellWord } from '../format/text.js';

const MAX_OUTPUT_BYTES = 64 * 1024;

// Project scripts run outside the sandbox, so they must be unchanged since the user trusted them.
async function requireTrustedScripts(call: Call, root: string): Promise<void> {
  const locate = locateIn(root, call.paths.home);
  const changed = (await trustedProject(call, root))?.scripts.find(
    ([script, hash]) => scriptHash(locate(script)) !== hash,
  );
  if (!changed) return;
  throw new LeasemuxError(
    'config_untrusted',
    `${changed[0]} has changed since it was trusted.`,
    `Review it, then run: lmx trust ${shellWord(root)}`,
  );
}

/** Runs a script file or a shell command line from a profile. */
export async function runScript(
  call: Call,
  { source, base }: ProfileLayer,
  line: string,
  options: { timeoutMs: number; input?: string },
): Promise<Execution> {
  if (source === 'project') await requireTrustedScripts(call, base);
  const path = locateIn(base, call.paths.home)(line);
  return execute('/bin/sh', ['-c', isFile(path) ? shellWord(path) : line], {
    ...options,
    env: call.env,
    cwd: base,
    maxBytes: MAX_OUTPUT_BYTES,
  });
}

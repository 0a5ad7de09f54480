import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Call } from '../../context.js';
import { isFailure } from '../../errors.js';
import { applyProfile } from '../../launch/sandbox.js';
import { profileCatalogue } from '../../profiles/catalogue.js';
import { execute } from '../../system/execute.js';
import { makeFolder } from '../../system/files.js';
import { foldersAt } from '../../terminals/folders.js';
import { type Finding, ok, problem, warning } from './finding.js';

/**
 * Runs a shell in an agent's sandbox, in a temporary project, and tries to write inside and outside the
 * project.
 */
async function tryWriting(call: Call, scratch: string): Promise<Finding> {
  const root = makeFolder(join(scratch, 'project'));
  // Ignore the user's profiles, which may redefine workspace-write.
  const withoutUserFile = { ...call, userFile: () => Promise.resolve({}) };
  const profile = (await profileCatalogue(withoutUserFile, root)).resolve(['workspace-write']);
  const folders = foldersAt(makeFolder(join(scratch, 'terminal')));
  const { wrapInSandbox } = await applyProfile(withoutUserFile, { argv: [] }, profile, {
    address: 'doctor',
    actor: call.actor,
    environment: call.env,
    cwd: root,
    folders,
    inherited: [],
  });

  const [inside, outside] = [join(root, 'written'), join(scratch, 'written')];
  const [program = '', ...args] =
    wrapInSandbox?.(['/bin/sh', '-c', 'echo >"$0"; echo >"$1"', inside, outside]) ?? [];
  const { stderr } = await execute(program, args, { env: call.tmux.env, timeoutMs: 10_000 });
  const remedy = 'Check that bwrap on your PATH is bubblewrap, and reinstall it if not.';
  if (existsSync(outside)) return problem('A sandboxed shell could write outside its project.', remedy);
  if (!existsSync(inside))
    return problem(`A sandboxed shell could not write in its project. ${stderr}`.trim(), remedy);
  return ok('a sandboxed shell could write in its project, and not outside it');
}

export async function checkSandbox(call: Call): Promise<Finding> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'leasemux-')));
  try {
    return await tryWriting(call, scratch);
  } catch (error) {
    if (!isFailure(error, 'sandbox_unavailable', 'store_unavailable')) throw error;
    const isNeeded = !['', 'full-access'].includes(call.preferences().agent_profile);
    return (isNeeded ? problem : warning)(error.message, error.hint);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

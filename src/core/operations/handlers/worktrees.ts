import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { trustedProject } from '../../config/project.js';
import type { Call } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { ceilingOf } from '../../profiles/ceiling.js';
import { confines } from '../../profiles/profile.js';
import { PERSON } from '../../shapes.js';
import { isDirectory, isWithin, realPathOrNull } from '../../system/files.js';
import { statusesOf } from '../../terminals/status.js';
import { plural, shellWord } from '../../text.js';
import { realDirectory } from '../../workspaces/root.js';
import { survey } from '../../workspaces/survey.js';
import { checkBranchName, copyDeclared, ensureWorktree } from '../../workspaces/worktrees/add.js';
import { checkoutOf, isSafeToInspect } from '../../workspaces/worktrees/checkout.js';
import { git, uncommitted, worktreesOf } from '../../workspaces/worktrees/git.js';
import { workIn } from '../../workspaces/worktrees/work.js';
import { kill } from './kill.js';
import { checkPromptHasAgent, launch } from './launch.js';
import { list } from './list.js';
import { open, type OpenResult } from './workspaces.js';

interface WorktreeInput {
  branch: string;
  dir?: string;
}

async function checkoutAround(call: Call, { branch, dir = '.' }: WorktreeInput): Promise<string> {
  // git runs the repository's hooks, and writes beside the workspace.
  if (confines(await ceilingOf(call, call.cwd)))
    throw new LeasemuxError(
      'not_allowed',
      'A confined agent cannot add or remove worktrees.',
      'Ask the person to do it.',
    );
  const directory = realDirectory(dir, { cwd: call.cwd, home: call.paths.home });
  await checkBranchName(call, directory, branch);
  return (await git(call, directory, 'rev-parse', '--show-toplevel')).replace(/\n$/, '');
}

export async function add(
  call: Call,
  input: WorktreeInput & { agent?: string; prompt?: string; plain?: boolean },
): Promise<OpenResult> {
  const { branch, agent, prompt, plain } = input;
  checkPromptHasAgent(input);
  const source = await checkoutAround(call, input);
  const project = plain && call.actor === PERSON ? null : await trustedProject(call, source);
  const { copy = [], setup = [] } = project?.file.worktree ?? {};
  const { path, isNew } = await ensureWorktree(call, source, branch);
  const warnings = isNew ? copyDeclared(copy, source, path) : [];

  const opened = await open(call, { dir: path, exact: true, plain }).catch(async (error: unknown) => {
    // The branch has a project file of its own. The worktree exists by now, and must still get its set-up.
    if (!isFailure(error, 'config_untrusted')) throw error;
    warnings.push(`${error.message} ${error.hint}`);
    return open(call, { dir: path, exact: true, plain: true });
  });
  const { name } = opened.workspace;
  if (isNew && setup.length > 0) {
    const steps = setup.map((line) => `printf '$ %s\\n' ${shellWord(line)}\n{ ${line}\n} || exit`);
    // tmux can lose what is printed in a pane's last instant.
    const script = ["trap 'sleep 0.1' EXIT", ...steps].join('\n');
    await launch(call, { target: `${name}:setup`, program: ['/bin/sh', '-c', script] }).catch(
      (error: unknown) => {
        if (!isFailure(error, 'launch_failed')) throw error;
        warnings.push(error.message);
      },
    );
  }
  if (agent !== undefined) await launch(call, { target: `${name}:${agent}`, agent, prompt });
  call.note({ terminal: name, detail: branch, command: undefined });
  const [workspace = opened.workspace] = (await list(call, { target: name })).workspaces;
  return { ...opened, workspace, warnings: [...warnings, ...opened.warnings] };
}

export async function remove(call: Call, input: WorktreeInput): Promise<{ outcome: 'closed' | 'not_found' }> {
  const [main, ...linked] = await worktreesOf(call, await checkoutAround(call, input));
  const refuse = (cause: string, hint: string) =>
    new LeasemuxError('not_allowed', cause, `Nothing was removed. ${hint}`);
  if (main.branch === input.branch)
    throw refuse(`${input.branch} is the main checkout's branch.`, 'Name the branch of a linked worktree.');
  const worktree = linked.find(({ branch }) => branch === input.branch);
  if (!worktree) return { outcome: 'not_found' };
  const path = realPathOrNull(worktree.path) ?? worktree.path;
  call.note({ detail: input.branch });

  if (worktree.isLocked) throw refuse(`${path} is locked.`, 'Unlock it with git worktree unlock.');
  const nested = linked.find((other) => other !== worktree && isWithin(path, other.path));
  if (nested)
    throw refuse(`${path} holds another worktree, ${nested.path}.`, 'Remove or move that one first.');
  const { work, copies } = isDirectory(path) ? await workIn(call, main.path, path) : { work: [], copies: [] };
  if (work.length > 0)
    throw refuse(
      `${path} has ${plural(work.length, 'uncommitted file')}, such as ${work[0]}.`,
      'Commit, stash or delete them.',
    );

  const { places } = await survey(call);
  const inside = places.filter(({ root }) => root !== null && isWithin(path, root));
  const workingThere = places.flatMap((place) =>
    place.terminals.filter(({ cwd }) => inside.includes(place) || (cwd !== '' && isWithin(path, cwd))),
  );
  for (const [{ address }, { agent }] of await statusesOf(call, workingThere)) {
    if (agent)
      throw new LeasemuxError(
        'terminal_busy',
        `${agent} is running in ${address}.`,
        'Nothing was removed. End it first.',
      );
  }

  // The workspace goes first, through the gate. git then checks once more that no work has appeared.
  for (const { name } of inside) await kill({ ...call, cwd: main.path }, { target: name });
  for (const file of copies) rmSync(join(path, file));
  await git(
    call,
    main.path,
    '-c',
    'status.showUntrackedFiles=normal',
    'worktree',
    'remove',
    '--',
    worktree.path,
  );
  return { outcome: 'closed' };
}

export async function changes(call: Call, { root }: { root: string }): Promise<{ changes: number | null }> {
  return {
    changes:
      checkoutOf(root) && isSafeToInspect(root) ? (await uncommitted(call, root, 'normal')).length : null,
  };
}

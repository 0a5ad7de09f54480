// Pushes a checked commit, and opens its pull request. Nothing else in leasemux pushes.
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { lastBytes } from '../format/text.js';
import { limits } from '../limits.js';
import { confines } from '../profiles/profile.js';
import { execute } from '../system/execute.js';
import { editConfig } from '../worktrees/git-config.js';
import {
  git,
  gitFailed,
  gitLine,
  gitValue,
  splitOn,
  tryGit,
  withoutRepositoryVariables,
} from '../worktrees/git.js';
import { recordPullRequest } from '../worktrees/pull-request-cache.js';
import { hasHook, usersHooks } from './hooks.js';
import { profileForJobs } from './job.js';
import { subjectOf } from './messages.js';
import type { Landing } from './plan.js';
import { stoppedBy } from './problems.js';
import { requireGh } from './remote.js';

async function push(call: Call, landing: Landing, remote: string, commit: string): Promise<void> {
  const { checkout, root, common, branch } = landing;
  // A push needs the user's credentials, so its hook cannot run in a sandbox. It stays away from a confined agent's files.
  const cwd = confines(await profileForJobs(call, checkout)) ? checkout.repository.main.path : root;
  const ref = `refs/heads/${branch}`;
  const pushed = await tryGit(
    call,
    cwd,
    ['push', '--porcelain', '--no-follow-tags', '--recurse-submodules=no', '--', remote, `${commit}:${ref}`],
    { hooks: await usersHooks(call, landing), env: { LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0' } },
  );
  const { status, stdout, stderr } = pushed;
  if (status === 0) {
    if (await gitValue(call, common, ['config', `branch.${branch}.remote`])) return;
    return editConfig(call, common, [
      [`branch.${branch}.merge`, ref],
      [`branch.${branch}.remote`, remote],
    ]);
  }
  const rejection = /^!\t.*\t(.*)/m.exec(stdout)?.[1];
  const isOwnHook = status === 1 && rejection === undefined && (await hasHook(call, landing, 'pre-push'));
  if (isOwnHook || rejection?.includes('hook declined')) {
    const output = lastBytes(`${stdout}${stderr}`.trim(), limits.checkOutputBytes);
    throw stoppedBy(call, landing, {
      kind: 'hook',
      command: isOwnHook ? 'pre-push' : `of ${remote}`,
      exitCode: 1,
      output,
    });
  }
  if (rejection === undefined) throw gitFailed(cwd, pushed);
  throw new LeasemuxError(
    'workspace_unavailable',
    `${remote} did not accept ${branch}: ${rejection}`,
    'leasemux never forces a push. Pull the branch or push it yourself, and land again.',
  );
}

/** With several remotes, the branch may be in a fork, which gh needs to be told. */
async function headFor(call: Call, { common, branch }: Landing, remote: string): Promise<string> {
  if (splitOn('\n', await git(call, common, ['remote'])).length < 2) return branch;
  const url = await gitLine(call, common, ['remote', 'get-url', '--', remote]);
  const owner = /[:/]([^:/]+)\/[^/]+\/?$/.exec(url)?.[1];
  return owner === undefined ? branch : `${owner}:${branch}`;
}

/** Returns its URL. If the branch has an open pull request, the push updates that one. */
export async function openPullRequest(
  call: Call,
  landing: Landing,
  remote: string,
  commit: string,
): Promise<string> {
  const { checkout, root, branch, base, message } = landing;
  call.onProgress?.(`Pushing ${branch} to ${remote}`);
  await push(call, landing, remote, commit);
  const title = subjectOf(message);
  const args = [
    `--head=${await headFor(call, landing, remote)}`,
    `--base=${base}`,
    `--title=${title}`,
    '--body-file=-',
  ];
  // gh runs git, which must not read the worktree's settings.
  const { status, stdout, stderr } = await execute(requireGh(call), ['pr', 'create', ...args], {
    cwd: checkout.repository.main.path,
    env: { ...withoutRepositoryVariables(call.env), GH_PROMPT_DISABLED: '1' },
    input: message.slice(title.length).trim(),
    timeoutMs: limits.gitCommandMs,
  });
  const reply = status === 0 ? stdout : (/already exists:\s+(.*)/.exec(stderr)?.[1] ?? '');
  const url = /^https?:\/\/\S+\/pull\/\d+$/m.exec(reply)?.[0];
  if (url === undefined)
    throw new LeasemuxError(
      'workspace_unavailable',
      `${branch} was pushed to ${remote}, but gh did not open a pull request: ${stderr.trim()}`,
      'Fix that, and land again.',
    );
  recordPullRequest(call, root, url);
  return url;
}

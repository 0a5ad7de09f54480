// The state of each worktree's pull request. Listing reads the cache, and never waits for the network.
import { rmSync } from 'node:fs';
import type { Context } from '../context.js';
import { limits } from '../limits.js';
import { startDetached } from '../system/background.js';
import { findProgram } from '../system/files.js';
import { identify, isProvenDead, type ProcessIdentity } from '../system/identity.js';
import { PERSON } from '../types.js';
import { readJson, stateFile, writeJson } from '../workspaces/state-files.js';

export interface PullRequest {
  number: number;
  url: string;
  state: 'open' | 'draft' | 'merged' | 'closed';
  /** The combined result of its CI checks. `none` also while they have not been fetched yet. */
  ci: 'none' | 'pending' | 'passed' | 'failed';
}

interface Opened {
  url: string;
  askedAt: number;
  fetcher?: ProcessIdentity | null;
}

/** What `gh pr view --json` prints. A check run has a `conclusion` once it ends, and a commit status has a `state`. */
interface Fetched {
  url: string;
  state: string;
  isDraft: boolean;
  statusCheckRollup: { conclusion?: string; state?: string }[] | null;
}

const FETCH = '"$1" pr view "$2" --json url,state,isDraft,statusCheckRollup >"$0.new" && mv "$0.new" "$0"';

const openedFile = (context: Context, path: string) => stateFile(context, 'pull-requests', path);
const fetchedFile = (context: Context, path: string) => `${openedFile(context, path)}.fetched`;

function ciOf(checks: Fetched['statusCheckRollup'] = []): PullRequest['ci'] {
  const results = (checks ?? []).map(({ conclusion, state }) => conclusion || state || 'PENDING');
  const unfinished = results.filter((result) => !['SUCCESS', 'NEUTRAL', 'SKIPPED'].includes(result));
  if (unfinished.some((result) => !['PENDING', 'EXPECTED'].includes(result))) return 'failed';
  if (unfinished.length > 0) return 'pending';
  return results.length > 0 ? 'passed' : 'none';
}

function describePullRequest(url: string, fetched?: Fetched): PullRequest {
  const open = fetched?.isDraft ? 'draft' : 'open';
  return {
    number: Number(url.split('/').at(-1)),
    url,
    state: fetched?.state === 'MERGED' ? 'merged' : fetched?.state === 'CLOSED' ? 'closed' : open,
    ci: ciOf(fetched?.statusCheckRollup),
  };
}

function refreshIfDue(context: Context, path: string, { url, askedAt, fetcher }: Opened): void {
  if (Date.now() - askedAt < limits.pullRequestCacheMs || (fetcher && !isProvenDead(fetcher))) return;
  const gh = findProgram('gh', context.env);
  if (!gh) return;
  const pid = startDetached(['/bin/sh', '-c', FETCH, fetchedFile(context, path), gh, url], context.env, '');
  writeJson(openedFile(context, path), { url, askedAt: Date.now(), fetcher: pid && identify(pid) });
}

/** The cached pull request of the worktree at `path`. If that is old, the user's call refreshes it in the background. */
export function pullRequestOf(context: Context & { actor?: string }, path: string): PullRequest | null {
  const opened = readJson<Opened>(openedFile(context, path));
  if (!opened) return null;
  const fetched = readJson<Fetched>(fetchedFile(context, path));
  const pullRequest = describePullRequest(opened.url, fetched?.url === opened.url ? fetched : undefined);
  if (pullRequest.state !== 'merged' && context.actor === PERSON) refreshIfDue(context, path, opened);
  return pullRequest;
}

export function forgetPullRequest(context: Context, path: string): void {
  for (const file of [openedFile(context, path), fetchedFile(context, path)]) rmSync(file, { force: true });
}

/** Drops the cached result, which was about an earlier commit. */
export function recordPullRequest(context: Context, path: string, url: string): void {
  forgetPullRequest(context, path);
  writeJson(openedFile(context, path), { url, askedAt: 0 });
}

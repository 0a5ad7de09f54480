// What the process outside an agent's sandbox does about files, where a mount cannot do it.
import { existsSync, lstatSync, readlinkSync, renameSync, symlinkSync, watch } from 'node:fs';
import { dirname } from 'node:path';
import { type LoginCopy, syncLogin } from './login-copy.js';

/** A path that a mount cannot protect: nothing is there, or a symlink to `link`. */
export interface GuardedPath {
  path: string;
  link?: string;
}

export interface AgentFiles {
  logins: LoginCopy[];
  guarded: GuardedPath[];
  /** Read-only files in writable folders. The kernel drops the mount when one is replaced from outside. */
  replaceable: string[];
}

type Report = (action: 'quarantine' | 'unprotect', detail: string) => void;

const CHECK_INTERVAL_MS = 500;

function unusedName(path: string, attempt = 1): string {
  const name = `${path}.quarantined${attempt === 1 ? '' : `-${attempt}`}`;
  return existsSync(name) ? unusedName(path, attempt + 1) : name;
}

/** Renames what has appeared, and never deletes it: the user may have written it. */
function quarantine({ path, link }: GuardedPath, report: Report): void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats || (stats.isSymbolicLink() && readlinkSync(path) === link)) return;
  const renamed = unusedName(path);
  renameSync(path, renamed);
  report('quarantine', `renamed to ${renamed}`);
  if (link !== undefined) symlinkSync(link, path);
}

const inodeOf = (path: string) => lstatSync(path, { throwIfNoEntry: false })?.ino;

/** Returns a check that reports once that the file was replaced. */
function replacementCheck(path: string, report: Report): () => void {
  const original = inodeOf(path);
  let isReported = false;
  return () => {
    if (isReported || inodeOf(path) === original) return;
    isReported = true;
    report(
      'unprotect',
      `${path} was replaced from outside, so this terminal can write to it until it restarts`,
    );
  };
}

function attempt(action: () => void): void {
  try {
    action();
  } catch {
    // The sandbox can change these files at any moment. The next check tries again.
  }
}

/** Returns a function that checks once more, and stops. */
export function watchAgentFiles({ logins, guarded, replaceable }: AgentFiles, report: Report): () => void {
  const stopping = new AbortController();
  const guard = () => guarded.forEach((path) => attempt(() => quarantine(path, report)));
  const replacementChecks = replaceable.map((path) => replacementCheck(path, report));
  const check = () => {
    guard();
    replacementChecks.forEach(attempt);
    for (const login of logins) attempt(() => syncLogin(login));
  };
  const timer = setInterval(check, CHECK_INTERVAL_MS);
  for (const folder of new Set(guarded.map(({ path }) => dirname(path))))
    attempt(() => watch(folder, { signal: stopping.signal }, guard).on('error', () => undefined));
  return () => {
    clearInterval(timer);
    stopping.abort();
    check();
  };
}

// A sandboxed agent gets a private folder in place of each of its own. Only what its definition lists comes in, and
// only a refreshed login goes out. The agent controlled these folders in its last run, so no path in them is followed.
import { lstatSync, readFileSync, realpathSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { firstPath, type User } from '../../agents/locations.js';
import { pathsIn } from '../../agents/transcripts/files.js';
import type { AgentSandbox } from '../../config/agent-sandbox-schema.js';
import { LeasemuxError } from '../../errors.js';
import { hashHex } from '../../system/digest.js';
import { isDirectory, isFile, makeFolder, realPathOrNull } from '../../system/files.js';
import { matchesWildcard } from './confinement.js';
import { type LoginCopy, replaceFile, syncLogin } from './login-copy.js';
import { privatePath } from './private-home.js';
import type { PrivateFolder } from './view.js';

type Declared = NonNullable<AgentSandbox['folders']>[number];

export interface PreparedFolder extends PrivateFolder {
  logins: LoginCopy[];
}

/** The entries of `folder` that one of `names` matches. */
export const entriesMatching = (folder: string, names: readonly string[] = []) =>
  pathsIn(folder).filter((path) => names.some((name) => matchesWildcard(name, basename(path))));

const remove = (path: string) => rmSync(path, { recursive: true, force: true });

/** The agent keeps its changes to a copy until the user changes the original. */
function copyIfNewer(original: string, copy: string, home: string): void {
  const existing = lstatSync(copy, { throwIfNoEntry: false });
  if (!isFile(original) || (existing?.isFile() && existing.mtimeMs > statSync(original).ctimeMs)) return;
  remove(copy);
  replaceFile(copy, readFileSync(original), join(home, 'copying'));
}

/** Makes what `original` will be mounted on. A symlink cannot be mounted, so it is repeated. */
function makeMountPoint(original: string, point: string): void {
  const [target, existing] = [realPathOrNull(original), lstatSync(point, { throwIfNoEntry: false })];
  if (target === null) return;
  const isReusable =
    target === original && (isDirectory(original) ? existing?.isDirectory() : existing?.isFile());
  if (isReusable) return;
  remove(point);
  if (target !== original) symlinkSync(target, point);
  else if (isDirectory(original)) makeFolder(point);
  else writeFileSync(point, '', { flag: 'wx' });
}

function prepareLogin(original: string, copy: string, home: string): LoginCopy {
  const login = { original, copy, lastCopied: join(makeFolder(join(home, 'logins')), hashHex(original, 16)) };
  // After a logout in the sandbox, start again from the user's login.
  if (!lstatSync(copy, { throwIfNoEntry: false })?.isFile()) [copy, login.lastCopied].forEach(remove);
  syncLogin(login);
  return login;
}

/** `path` is the user's folder, and `home` holds the private ones. */
export function preparePrivateFolder(
  declared: Declared,
  path: string,
  home: string,
  user: User,
): PreparedFolder {
  const real = realpathSync(makeFolder(path));
  const source = makeFolder(privatePath(home, path));
  if (realpathSync(source) !== privatePath(realpathSync(home), path)) {
    throw new LeasemuxError(
      'sandbox_unavailable',
      `The agent's private copy of ${path} has been replaced by a symlink.`,
      `Delete ${home}, then launch it again.`,
    );
  }
  const { login = [], copy, copy_from: copyFrom = {}, read } = declared;
  const inPrivate = (original: string) => join(source, basename(original));
  const isLogin = (original: string) => login.includes(basename(original));

  const copied = entriesMatching(real, copy).filter((original) => !isLogin(original));
  for (const original of copied) copyIfNewer(original, inPrivate(original), home);
  for (const [name, paths] of Object.entries(copyFrom))
    copyIfNewer(firstPath(paths, user) ?? '', join(source, name), home);
  const readable = entriesMatching(real, read).filter(
    (original) => !isLogin(original) && !copied.includes(original),
  );
  for (const original of readable) makeMountPoint(original, inPrivate(original));
  return {
    path: real,
    source,
    readable,
    logins: login.map((name) => prepareLogin(join(real, name), join(source, name), home)),
  };
}

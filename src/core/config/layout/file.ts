// Finds tmuxp and tmuxinator files, detects their format, and records which are trusted.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { LeasemuxError } from '../../errors.js';
import type { Store } from '../../store/store.js';
import { recordTrust, trustRecords } from '../../store/trust-records.js';
import { hashHex } from '../../system/digest.js';
import { realPathOrNull } from '../../system/files.js';
import { layoutFileNames } from '../file-names.js';
import { repositoryOf } from '../repository.js';
import { readUserText } from '../user-text.js';
import { readYaml } from '../yaml-reader.js';
import type { Layout } from './layout.js';
import { tmuxinatorFile } from './tmuxinator.js';
import { tmuxpFile } from './tmuxp.js';

export interface LayoutFile {
  path: string;
  content: string;
  digest: string;
  layout: Layout;
}

function isTmuxinator(path: string, content: string): boolean {
  const tool = /^\.(tmuxp|tmuxinator)\./.exec(basename(path))?.[1];
  if (tool) return tool === 'tmuxinator';
  if (/\b(session|window)_name["']?\s*:/.test(content)) return false;
  return /^(name|project_name|root|project_root|tabs)\s*:|<%/m.test(content) || path.includes('tmuxinator');
}

function rejectEmbeddedRuby(path: string, content: string): void {
  // `<%= %>` inside a YAML comment has no effect, so it is allowed.
  const line =
    content.split('\n').findIndex((text) => (/^\s*#/.test(text) ? /<%(?!=)/ : /<%/).test(text)) + 1;
  if (line === 0) return;
  throw new LeasemuxError(
    'config_invalid',
    `${path}:${line}: leasemux does not run embedded Ruby (ERB, <% %>).`,
    'Replace it with a literal value or a $VARIABLE. To open without the file, use --plain.',
    { file: path, line },
  );
}

/** Returns null if the file does not exist. */
export async function readLayoutFile(path: string): Promise<LayoutFile | null> {
  const content = readUserText(path);
  if (content === null) return null;
  const reader = isTmuxinator(path, content) ? tmuxinatorFile : tmuxpFile;
  if (reader === tmuxinatorFile) rejectEmbeddedRuby(path, content);
  const layout = await readYaml(path, content, reader);
  return { path, content, layout, digest: hashHex(JSON.stringify([layout.format, content]), 64) };
}

export async function projectLayoutFile(root: string): Promise<LayoutFile | null> {
  const path = layoutFileNames.map((name) => join(root, name)).find(existsSync);
  const file = path ? await readLayoutFile(path) : null;
  return file?.layout.windows.length ? file : null;
}

// Kept separate from the project file's trust records, because agents fall back on the latest of those.
// The double slash cannot collide with a real path.
const trustKeyOf = (root: string) => `${repositoryOf(root)}//layout`;

export function isLayoutTrusted(store: Store, root: string, { path, digest }: LayoutFile): boolean {
  // A copy in another directory is not trusted, because it would run that directory's scripts.
  if (realPathOrNull(dirname(path)) !== root) return false;
  return trustRecords(store, trustKeyOf(root), root).some((record) => record.digest === digest);
}

export function recordLayoutTrust(store: Store, root: string, { digest, content }: LayoutFile): void {
  recordTrust(store, trustKeyOf(root), root, { digest, content, scripts: [] });
}

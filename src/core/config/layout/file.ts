// Finds tmuxp and tmuxinator files, detects their format, and records which are trusted.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Store } from '../../store/store.js';
import { recordTrust, trustRecords } from '../../store/trust-records.js';
import { hashHex } from '../../system/digest.js';
import type { Environment } from '../../system/environment.js';
import { realPathOrNull } from '../../system/files.js';
import { layoutFileNames } from '../file-names.js';
import { repositoryOf } from '../repository.js';
import { readUserText } from '../user-text.js';
import { readYaml } from '../yaml-reader.js';
import { parseTemplate } from './erb.js';
import type { Layout } from './layout.js';
import type { Tool } from './named-projects.js';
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

function readTmuxinator(path: string, content: string, env: Environment): Promise<Layout> {
  const template = parseTemplate(path, content);
  return readYaml(path, template.yaml, (parsed, at) => {
    const layout = tmuxinatorFile(template.fill(parsed, env), at);
    if (template.yaml === content) return layout;
    const withTags = template.restore(parsed);
    // The only key that must be a number, which a tag is not.
    if (withTags instanceof Map) withTags.delete('startup_pane');
    return { ...layout, asWritten: tmuxinatorFile(withTags, at) };
  });
}

/** Returns null if the file does not exist. Without `tool`, the format is detected. */
export async function readLayoutFile(
  path: string,
  env: Environment,
  tool?: Tool,
): Promise<LayoutFile | null> {
  const content = readUserText(path);
  if (content === null) return null;
  const usesErb = tool ? tool === 'tmuxinator' : isTmuxinator(path, content);
  const layout = await (usesErb ? readTmuxinator(path, content, env) : readYaml(path, content, tmuxpFile));
  const digest = hashHex(JSON.stringify([layout.format, content]), 64);
  return { path, content, layout, digest };
}

export async function projectLayoutFile(root: string, env: Environment): Promise<LayoutFile | null> {
  const path = layoutFileNames.map((name) => join(root, name)).find(existsSync);
  const file = path ? await readLayoutFile(path, env) : null;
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

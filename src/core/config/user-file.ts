import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Paths } from '../system/environment.js';
import { userFileNames } from './file-names.js';
import type { UserFile } from './schema.js';
import { readUserText } from './user-text.js';

async function parse(path: string, text: string): Promise<UserFile> {
  const [{ readYaml }, { userFile }] = await Promise.all([import('./yaml-reader.js'), import('./schema.js')]);
  return readYaml(path, text, userFile);
}

export function readUserFileText({ config }: Paths): { path: string; text: string } | null {
  const path = userFileNames.map((name) => join(config, name)).find(existsSync);
  const text = path && readUserText(path);
  return path && text ? { path, text } : null;
}

/** Reads the user's `leasemux.yaml`, caching the parsed file until its text changes. */
export function userFileReader(paths: Paths): (section?: keyof UserFile) => Promise<UserFile> {
  let cached: { text: string; file: Promise<UserFile> } | undefined;
  return async (section) => {
    const { path, text } = readUserFileText(paths) ?? {};
    // Avoid loading the YAML parser if the file cannot contain the requested section.
    if (!path || !text || (section && !text.includes(section))) return {};
    if (cached?.text !== text) cached = { text, file: parse(path, text) };
    return cached.file;
  };
}

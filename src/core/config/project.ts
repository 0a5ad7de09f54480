// A project file can run commands, so it is used only after the user has trusted its content.
import { existsSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { isFailure, LeasemuxError } from '../errors.js';
import { shellLine, shellWord } from '../format/text.js';
import type { Store } from '../store/store.js';
import { recordTrust, type TrustRecord, trustRecords } from '../store/trust-records.js';
import { hashHex } from '../system/digest.js';
import { type Environment, expandHome, type Paths } from '../system/environment.js';
import { isFile } from '../system/files.js';
import { PERSON } from '../types.js';
import { projectFileNames } from './file-names.js';
import { type LayoutFile, isLayoutTrusted, projectLayoutFile, recordLayoutTrust } from './layout/file.js';
import { commandsToTrust } from './layout/layout.js';
import { repositoryOf } from './repository.js';
import { type ProjectFile, projectFile } from './schema.js';
import { readUserText } from './user-text.js';
import { readYaml } from './yaml-reader.js';

export interface Project extends TrustRecord {
  path: string;
  file: ProjectFile;
}

interface Caller {
  actor: string;
  env: Environment;
  paths: Paths;
  store: Store;
}

export function scriptHash(path: string): string {
  return isFile(path) ? hashHex(readFileSync(path), 64) : '';
}

/** The files that run outside the sandbox: policy scripts, and those named in a secret's command. */
function scriptsOf({ profiles }: ProjectFile, locate: (word: string) => string): string[] {
  const lines = [...(profiles?.values() ?? [])].flatMap(({ policy = [], env }) => [
    ...policy,
    ...[...(env?.values() ?? [])].flatMap((value) =>
      typeof value !== 'string' && value.from === 'command' ? (value.ref ?? []) : [],
    ),
  ]);
  const words = lines.flatMap((line) => [line, ...(line.match(/[^\s'";&|<>()]+/g) ?? [])]);
  return [...new Set(words)].filter(
    (word) => /^\.\.?\/\S+$/.test(word) || (!/^[/~]/.test(word) && isFile(locate(word))),
  );
}

export function locateIn(root: string, home: string): (word: string) => string {
  return (word) => resolve(root, expandHome(word, home));
}

async function readProject({ paths }: Caller, root: string): Promise<Project | null> {
  const path = projectFileNames.map((name) => join(root, name)).find(existsSync);
  const content = path ? readUserText(path) : null;
  if (!path || content === null) return null;
  const file = await readYaml(path, content, projectFile);
  const locate = locateIn(root, paths.home);
  const scripts = scriptsOf(file, locate).map((script): [string, string] => [
    script,
    scriptHash(locate(script)),
  ]);
  return { path, content, file, scripts, digest: hashHex(JSON.stringify([content, scripts]), 64) };
}

/** What the user reviews before trusting the file: everything it can run or grant access to. */
function commandsOf({
  check = [],
  windows,
  terminals,
  profiles,
  worktree,
  env: variables,
  ports,
}: ProjectFile): string[] {
  const ofTerminals = [...(terminals ?? [])].map(([name, { command = 'bash', args = [], env = [] }]) => {
    const assignments = [...env].map(([variable, value]) => `${variable}=${shellWord(value)}`);
    return `terminal ${name}: ${[...assignments, command, shellLine(args)].join(' ').trim()}`;
  });
  const ofProfiles = [...(profiles ?? [])].flatMap(([name, { policy = [], env = [], mounts = [], paths }]) =>
    [
      ...policy.map((script) => `policy ${script}`),
      ...[...env].map(
        ([variable, value]) =>
          `${variable}${typeof value === 'string' ? `=${shellWord(value)}` : ` from ${value.from} ${value.ref ?? variable}`}`,
      ),
      ...[...mounts].map(([path, access]) => `${access} ${path}`),
      ...(paths?.show ?? []).map((path) => `show ${path}`),
    ].map((line) => `profile ${name}: ${line}`),
  );
  return [
    ...[...(variables ?? [])].map(([name, value]) => `every terminal: ${name}=${shellWord(value)}`),
    ...(ports ?? []).map((name) => `every terminal: a free port in ${name}`),
    ...(windows ? commandsToTrust(windows) : []),
    ...ofTerminals,
    ...ofProfiles,
    ...check.map((line) => `check: ${line}`),
    ...(worktree?.setup ?? []).map((line) => `worktree set-up: ${line}`),
  ];
}

/** The details of one trust prompt, covering the project file, a tmuxp or tmuxinator file, or both. */
function trustRequest(project: Project | null, layout: LayoutFile | null) {
  const ofLayout = layout ? commandsToTrust(layout.layout) : [];
  const source = project && layout ? `${basename(layout.path)}, ` : '';
  return {
    file: (project ?? layout)?.path ?? null,
    digest: [project?.digest, layout?.digest].filter(Boolean).join('+'),
    commands: [...(project ? commandsOf(project.file) : []), ...ofLayout.map((line) => source + line)],
  };
}

function untrustedError(
  call: Caller,
  project: Project | null,
  root: string,
  layout: LayoutFile | null = null,
): LeasemuxError {
  const request = trustRequest(project, layout);
  return new LeasemuxError(
    'config_untrusted',
    `${request.file} can run commands, and its current content is not trusted.`,
    `${call.actor === PERSON ? 'Review it, then run' : 'Ask the user to review it and run'}: lmx trust ${shellWord(root)}`,
    { ...request, root },
  );
}

/** The project file that this caller may use. If the file has changed, an agent gets the last trusted version. */
export async function trustedProject(call: Caller, root: string): Promise<Project | null> {
  const trusted = trustRecords(call.store, repositoryOf(root), root);
  const fallback = call.actor === PERSON ? undefined : trusted[0];
  const current = await readProject(call, root).catch((error: unknown) => {
    if (fallback && isFailure(error)) return null;
    throw error;
  });
  if (current && trusted.some(({ digest }) => digest === current.digest)) return current;
  if (fallback) {
    const path = current?.path ?? join(root, projectFileNames[0]);
    return { ...fallback, path, file: await readYaml(path, fallback.content, projectFile) };
  }
  if (!current || Object.keys(current.file).length === 0) return null;
  throw untrustedError(call, current, root);
}

/** The version of the project file that the user trusted last, whatever the file contains now. */
export async function lastTrustedFile({ store }: Caller, root: string): Promise<ProjectFile | undefined> {
  const [last] = trustRecords(store, repositoryOf(root), root);
  return last && readYaml(join(root, projectFileNames[0]), last.content, projectFile);
}

/** A tmuxp or tmuxinator file is used only if the project file declares no windows. */
function externalLayout({ env }: Caller, project: Project | null, root: string): Promise<LayoutFile | null> {
  return project?.file.windows?.windows.length ? Promise.resolve(null) : projectLayoutFile(root, env);
}

/** The layout that this caller may build, and the file that declares it. */
export async function trustedLayout(
  call: Caller,
  root: string,
): Promise<Pick<LayoutFile, 'path' | 'layout'> | null> {
  const project = await trustedProject(call, root).catch(async (error: unknown) => {
    if (!isFailure(error, 'config_untrusted')) throw error;
    // Cover both files, so that the user is prompted only once.
    const current = await readProject(call, root);
    throw current ? untrustedError(call, current, root, await externalLayout(call, current, root)) : error;
  });
  const external = await externalLayout(call, project, root);
  if (external && !isLayoutTrusted(call.store, root, external))
    throw untrustedError(call, null, root, external);
  return external ?? (project?.file.windows ? { path: project.path, layout: project.file.windows } : null);
}

/**
 * With a digest, trusts only the content that the user was shown. If the project file has been deleted, agents
 * stop using its last trusted version.
 */
export async function trustProject(
  call: Caller,
  root: string,
  digest?: string,
): Promise<{ file: string | null; commands: string[] }> {
  const repository = repositoryOf(root);
  const found = await readProject(call, root);
  const external = await externalLayout(call, found, root).catch((error: unknown) => {
    // An unreadable layout file must not prevent trusting the project file.
    if (found && isFailure(error)) return null;
    throw error;
  });
  const ifShown = <File extends { digest: string }>(file: File | null) =>
    file && (digest === undefined || digest.split('+').includes(file.digest)) ? file : null;
  const [project, layout] = [ifShown(found), ifShown(external)];
  const { file, commands, digest: covered } = trustRequest(project, layout);
  if ((found || external) && digest !== undefined && (!file || digest !== covered))
    throw untrustedError(call, found, root, external);

  const hasEarlier = trustRecords(call.store, repository, root).length > 0;
  if (!file && !hasEarlier) {
    throw new LeasemuxError(
      'not_found',
      `${root} has no ${projectFileNames[0]}, and no layout file.`,
      'There is nothing to trust.',
    );
  }
  if (project) recordTrust(call.store, repository, root, project);
  if (!found && hasEarlier)
    recordTrust(call.store, repository, root, { digest: '', content: '', scripts: [] });
  if (layout) recordLayoutTrust(call.store, root, layout);
  return { file, commands };
}

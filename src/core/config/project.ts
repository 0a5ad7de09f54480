// A project file can run commands, so it is used only once the person has trusted its content.
import { existsSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Call, Context } from '../context.js';
import { isFailure, LeasemuxError } from '../errors.js';
import { PERSON } from '../types.js';
import { recordTrust, type TrustRecord, trustRecords } from '../store/trust-records.js';
import { hashHex } from '../system/digest.js';
import { expandHome } from '../system/environment.js';
import { isFile } from '../system/files.js';
import { shellLine, shellWord } from '../format/text.js';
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

async function readProject({ paths }: Context, root: string): Promise<Project | null> {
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

/** What the person is shown before trusting: all that the file can run or open up. */
function commandsOf({ windows, terminals, profiles, worktree }: ProjectFile): string[] {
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
    ...(windows ? commandsToTrust(windows) : []),
    ...ofTerminals,
    ...ofProfiles,
    ...(worktree?.setup ?? []).map((line) => `worktree set-up: ${line}`),
  ];
}

/** One question for the person, about the project file, another tool's layout file, or both. */
function requestFor(project: Project | null, layout: LayoutFile | null) {
  const ofLayout = layout ? commandsToTrust(layout.layout) : [];
  const source = project && layout ? `${basename(layout.path)}, ` : '';
  return {
    file: (project ?? layout)?.path ?? null,
    digest: [project?.digest, layout?.digest].filter(Boolean).join('+'),
    commands: [...(project ? commandsOf(project.file) : []), ...ofLayout.map((line) => source + line)],
  };
}

function untrusted(project: Project | null, root: string, layout: LayoutFile | null = null): LeasemuxError {
  const request = requestFor(project, layout);
  return new LeasemuxError(
    'config_untrusted',
    `${request.file} can run commands, and the person has not trusted it as it is now.`,
    `The person reads it, then runs: lmx trust ${shellWord(root)}`,
    { ...request, root },
  );
}

/** The project file that this caller may use. An agent goes on with the last trusted version. */
export async function trustedProject(call: Call, root: string): Promise<Project | null> {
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
  throw untrusted(current, root);
}

/** Another tool's file counts only where our own declares no windows. */
function layoutBeside(project: Project | null, root: string): Promise<LayoutFile | null> {
  return project?.file.windows?.windows.length ? Promise.resolve(null) : projectLayoutFile(root);
}

/** The layout that this caller may build, and the file that declares it. */
export async function trustedLayout(
  call: Call,
  root: string,
): Promise<Pick<LayoutFile, 'path' | 'layout'> | null> {
  const project = await trustedProject(call, root).catch(async (error: unknown) => {
    if (!isFailure(error, 'config_untrusted')) throw error;
    // The person is asked once, so the question covers both files.
    const current = await readProject(call, root);
    throw current ? untrusted(current, root, await layoutBeside(current, root)) : error;
  });
  const beside = await layoutBeside(project, root);
  if (beside && !isLayoutTrusted(call.store, root, beside)) throw untrusted(null, root, beside);
  return beside ?? (project?.file.windows ? { path: project.path, layout: project.file.windows } : null);
}

/** With a digest, trusts only the content that the person was shown. Without a file, ends an earlier version's use. */
export async function trustProject(
  call: Call,
  root: string,
  digest?: string,
): Promise<{ file: string | null; commands: string[] }> {
  const repository = repositoryOf(root);
  const found = await readProject(call, root);
  const beside = await layoutBeside(found, root).catch((error: unknown) => {
    // A layout that cannot be read must not keep the project file from being trusted.
    if (found && isFailure(error)) return null;
    throw error;
  });
  const ifShown = <File extends { digest: string }>(file: File | null) =>
    file && (digest === undefined || digest.split('+').includes(file.digest)) ? file : null;
  const [project, layout] = [ifShown(found), ifShown(beside)];
  const { file, commands, digest: covered } = requestFor(project, layout);
  if ((found || beside) && digest !== undefined && (!file || digest !== covered))
    throw untrusted(found, root, beside);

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

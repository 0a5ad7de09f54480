// Turns a parsed layout file into the session plan for one root.
import { basename, dirname, resolve } from 'node:path';
import { isLayoutTrusted, type LayoutFile, readLayoutFile } from '../../config/layout/file.js';
import { type DeclaredPane, type Layout, paneName, commandsToTrust } from '../../config/layout/layout.js';
import { namedProjects, type Tool } from '../../config/layout/named-projects.js';
import { trustedLayout } from '../../config/project.js';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { shellWord } from '../../format/text.js';
import { expandVariables } from '../../system/environment.js';
import { isDirectory, isFile } from '../../system/files.js';
import { userShell } from '../../terminals/shell/names.js';
import { PERSON } from '../../types.js';
import { isProjectWorkspace, projectKey, type WorkspaceIdentity } from '../../workspaces/identity.js';
import { FIRST_TERMINAL, type Script, type SessionPlan } from './plan.js';

type Source = Pick<LayoutFile, 'path' | 'layout'>;
type Values = ReadonlyMap<string, string>;

const expanderFor =
  ({ tmux, paths }: Call) =>
  (text: string) =>
    expandVariables(text, tmux.env, paths.home);
const namesUsingVariables = (values: Values) =>
  [...values].flatMap(([name, value]) => (value.includes('$') ? name : []));
const startsWithDot = (path: string) => /^\.\.?(\/|$)/.test(path);

/**
 * The start directory that the file declares. tmuxp resolves `./x` against the file; both tmuxp and tmuxinator resolve
 * other paths against `base`.
 */
function startDirectory(call: Call, { path, layout }: Source, base: string): string {
  const directory = expanderFor(call)(layout.directory ?? '');
  return resolve(
    layout.format !== 'tmuxinator' && startsWithDot(directory) ? dirname(path) : base,
    directory,
  );
}

export function declaredRoot(call: Call, source: Source): string | undefined {
  return source.layout.directory === undefined ? undefined : startDirectory(call, source, call.cwd);
}

function argvOf(shell: string | undefined, cwd: string): string[] {
  if (shell === undefined) return [];
  if (isFile(resolve(cwd, shell))) return [shell];
  return /^[\w./+-]+( +[\w./+=:@-]+)*$/.test(shell) ? shell.split(/ +/) : ['/bin/sh', '-c', shell];
}

/** Each pane's name, and a key that still identifies it when other windows are added or removed. */
function identitiesOf({ windows }: Layout): Map<DeclaredPane, { name?: string; key: string }> {
  const taken = new Set(windows.flatMap(({ panes }) => panes.flatMap(({ name }) => name ?? [])));
  const claim = (name: string | undefined) =>
    name === undefined || taken.has(name) || !paneName.test(name) ? undefined : (taken.add(name), name);
  const identities = new Map(
    windows.flatMap(({ name: window = '', panes }, position) => {
      const sameNameCount = windows.slice(0, position).filter(({ name = '' }) => name === window).length;
      return panes.map((pane, paneIndex) => {
        const name = pane.name ?? claim(panes.length === 1 ? window : undefined);
        return [pane, { name, key: pane.name ?? `${window}/${sameNameCount}/${paneIndex}` }] as const;
      });
    }),
  );
  const [first] = identities;
  if (first) identities.set(first[0], { ...first[1], name: first[1].name ?? claim(FIRST_TERMINAL) });
  return identities;
}

function planOf(call: Call, root: string, source: Source): SessionPlan {
  const { path, layout } = source;
  const expanded = expanderFor(call);
  const start = startDirectory(call, source, root);
  const identities = identitiesOf(layout);
  const besideFile = (text: string) => (startsWithDot(text) ? resolve(dirname(path), text) : text);
  const variablesOf = (values: Values) =>
    Object.fromEntries([...values].map(([name, value]) => [name, besideFile(expanded(value))]));
  const optionsOf = (values: Values) =>
    Object.fromEntries([...values].map(([name, value]) => [name, expanded(value)]));
  // Depending on the tool's version, a relative path is resolved against its parent or against the root. Try both.
  const resolveDirectory = (parent: string, directory = '') => {
    const nested = resolve(parent, expanded(directory));
    return (
      [nested, resolve(root, expanded(directory))].find((one) => directory && isDirectory(one)) ?? nested
    );
  };
  const variables = variablesOf(layout.env);

  const scriptOf = (line: string): Script => {
    const common = { cwd: start, env: variables };
    if (layout.format === 'tmuxinator')
      return {
        ...common,
        line,
        label: layout.asWritten?.script,
        shell: userShell(call.env),
        required: false,
      };
    const from = startsWithDot(line) ? `${shellWord(dirname(path))}/` : '';
    return { ...common, line: from + line, shell: '/bin/sh', required: true };
  };

  return {
    file: path,
    name: layout.name && expanded(layout.name),
    options: optionsOf(layout.options),
    variables,
    script: layout.script === undefined ? undefined : scriptOf(layout.script),
    startAt: layout.startAt,
    warnings: layout.warnings.map((warning) => `${basename(path)}: ${warning}`),
    windows: layout.windows.map((window) => ({
      name: window.name && (layout.format === 'tmuxinator' ? window.name : expanded(window.name)),
      paths: window.paths,
      index: window.index,
      layout: window.layout,
      options: optionsOf(window.options),
      focus: window.focus,
      panes: window.panes.map((pane) => {
        const cwd = resolveDirectory(resolveDirectory(start, window.directory), pane.directory);
        const { name = '', key } = identities.get(pane) ?? {};
        return {
          name,
          cwd,
          focus: pane.focus,
          program: {
            argv: argvOf(pane.shell, cwd),
            env: { ...variables, ...variablesOf(pane.env) },
            fromCaller: namesUsingVariables(new Map([...layout.env, ...pane.env])),
          },
          record: { declaredPane: key, layoutFile: path },
          // Only tmuxp files expect their commands to be expanded before the shell sees them.
          commands: pane.commands.map((command) =>
            layout.format === 'tmuxp' ? { ...command, text: expanded(command.text) } : command,
          ),
        };
      }),
    })),
  };
}

/** The trusted layout of a root. Throws `config_untrusted` if a file there is not trusted. */
async function declaredPlan(call: Call, root: string): Promise<SessionPlan | null> {
  const source = await trustedLayout(call, root);
  return source?.layout.windows.length ? planOf(call, root, source) : null;
}

/** The layout that a workspace was declared with: that of its named project, or else that of its root. */
export async function workspacePlan(
  call: Call,
  { key, root }: WorkspaceIdentity,
): Promise<SessionPlan | null> {
  if (!isProjectWorkspace({ key, root })) return declaredPlan(call, root);
  const project = namedProjects(call).find((one) => projectKey(root, one) === key);
  if (project) return namedPlan(call, root, await namedLayoutFile(call, project.path, project.tool));
  throw new LeasemuxError(
    'not_found',
    `The project that was opened in ${root} is no longer in tmuxinator's or tmuxp's folders.`,
    'Put its file back, or set TMUXINATOR_CONFIG or TMUXP_CONFIGDIR as when you opened it.',
  );
}

export async function namedLayoutFile({ env }: Call, path: string, tool?: Tool): Promise<LayoutFile> {
  const file = await readLayoutFile(path, env, tool);
  if (!file)
    throw new LeasemuxError(
      'not_found',
      `${path} does not exist.`,
      'Use the path of a tmuxp or tmuxinator file.',
    );
  if (file.layout.windows.length > 0) return file;
  throw new LeasemuxError('config_invalid', `${path} declares no windows.`, 'Add `windows:` to it.', {
    file: path,
  });
}

/** A file that the user names on the command line is trusted. One that an agent names must already be trusted. */
export function namedPlan(call: Call, root: string, file: LayoutFile): SessionPlan {
  if (call.actor === PERSON || isLayoutTrusted(call.store, root, file)) return planOf(call, root, file);
  throw new LeasemuxError(
    'config_untrusted',
    `${file.path} can run commands, and the user has not trusted it for ${root}.`,
    `Ask the user to review it, then run: lmx open ${shellWord(root)} --layout ${shellWord(file.path)}`,
    { file: file.path, root, digest: file.digest, commands: commandsToTrust(file.layout) },
  );
}

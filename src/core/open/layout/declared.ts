// From a layout as it is written to the plan for one root.
import { basename, dirname, resolve } from 'node:path';
import { isLayoutTrusted, type LayoutFile, readLayoutFile } from '../../config/layout/file.js';
import { type DeclaredPane, type Layout, paneName, commandsToTrust } from '../../config/layout/layout.js';
import { trustedLayout } from '../../config/project.js';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { PERSON } from '../../types.js';
import { type Environment, expandHome } from '../../system/environment.js';
import { isDirectory, isFile } from '../../system/files.js';
import { userShell } from '../../terminals/shell/names.js';
import { shellWord } from '../../format/text.js';
import { FIRST_TERMINAL, type Script, type SessionPlan } from './plan.js';

type Source = Pick<LayoutFile, 'path' | 'layout'>;
type Values = ReadonlyMap<string, string>;

/** As tmuxp does it: a leading ~, and the variables that are set. Others stay for the shell. */
function expand(text: string, env: Environment, home: string): string {
  return expandHome(text, home).replace(/\$(?:(\w+)|\{(\w+)\})/g, (whole, bare?: string, braced?: string) => {
    const name = bare ?? braced ?? '';
    return Object.hasOwn(env, name) ? (env[name] ?? whole) : whole;
  });
}

const expanderFor =
  ({ tmux, paths }: Call) =>
  (text: string) =>
    expand(text, tmux.env, paths.home);
const usingVariables = (values: Values) =>
  [...values].flatMap(([name, value]) => (value.includes('$') ? name : []));
const isDotted = (path: string) => /^\.\.?(\/|$)/.test(path);

/** Where the file says that its project is. tmuxp reads `./x` from the file, and both tools the rest from the caller. */
function startOf(call: Call, { path, layout }: Source, base: string): string {
  const directory = expanderFor(call)(layout.directory ?? '');
  return resolve(layout.format !== 'tmuxinator' && isDotted(directory) ? dirname(path) : base, directory);
}

export function ownDirectory(call: Call, source: Source): string | undefined {
  return source.layout.directory === undefined ? undefined : startOf(call, source, call.cwd);
}

function argvOf(shell: string | undefined, cwd: string): string[] {
  if (shell === undefined) return [];
  if (isFile(resolve(cwd, shell))) return [shell];
  return /^[\w./+-]+( +[\w./+=:@-]+)*$/.test(shell) ? shell.split(/ +/) : ['/bin/sh', '-c', shell];
}

/** Each pane's name, and the key that finds it again whatever becomes of other windows. */
function identitiesOf({ windows }: Layout): Map<DeclaredPane, { name?: string; key: string }> {
  const taken = new Set(windows.flatMap(({ panes }) => panes.flatMap(({ name }) => name ?? [])));
  const claim = (name: string | undefined) =>
    name === undefined || taken.has(name) || !paneName.test(name) ? undefined : (taken.add(name), name);
  const identities = new Map(
    windows.flatMap(({ name: window = '', panes }, position) => {
      const namesakes = windows.slice(0, position).filter(({ name = '' }) => name === window).length;
      return panes.map((pane, workspace) => {
        const name = pane.name ?? claim(panes.length === 1 ? window : undefined);
        return [pane, { name, key: pane.name ?? `${window}/${namesakes}/${workspace}` }] as const;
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
  const start = startOf(call, source, root);
  const identities = identitiesOf(layout);
  const besideFile = (text: string) => (isDotted(text) ? resolve(dirname(path), text) : text);
  const variablesOf = (values: Values) =>
    Object.fromEntries([...values].map(([name, value]) => [name, besideFile(expanded(value))]));
  const optionsOf = (values: Values) =>
    Object.fromEntries([...values].map(([name, value]) => [name, expanded(value)]));
  // Versions of both tools differ: a relative path is from the level above, or from where they were started.
  const within = (parent: string, directory = '') => {
    const nested = resolve(parent, expanded(directory));
    return (
      [nested, resolve(root, expanded(directory))].find((one) => directory && isDirectory(one)) ?? nested
    );
  };
  const variables = variablesOf(layout.env);

  const scriptOf = (line: string): Script => {
    const common = { cwd: start, env: variables };
    if (layout.format === 'tmuxinator')
      return { ...common, line, shell: userShell(call.env), required: false };
    const from = isDotted(line) ? `${shellWord(dirname(path))}/` : '';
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
        const cwd = within(within(start, window.directory), pane.directory);
        const { name, key } = identities.get(pane) ?? {};
        return {
          name,
          cwd,
          focus: pane.focus,
          program: {
            argv: argvOf(pane.shell, cwd),
            env: { ...variables, ...variablesOf(pane.env) },
            fromCaller: usingVariables(new Map([...layout.env, ...pane.env])),
          },
          record: { declaredPane: key, layoutFile: path },
          // Only tmuxp's own files expect their commands to be rewritten before the shell sees them.
          commands: pane.commands.map((command) =>
            layout.format === 'tmuxp' ? { ...command, text: expanded(command.text) } : command,
          ),
        };
      }),
    })),
  };
}

/** The trusted layout of a root. Throws `config_untrusted` if a file there is not trusted. */
export async function declaredPlan(call: Call, root: string): Promise<SessionPlan | null> {
  const source = await trustedLayout(call, root);
  return source?.layout.windows.length ? planOf(call, root, source) : null;
}

export async function namedLayoutFile({ cwd, paths }: Call, given: string): Promise<LayoutFile> {
  const path = resolve(cwd, expandHome(given, paths.home));
  const file = await readLayoutFile(path);
  if (!file)
    throw new LeasemuxError('not_found', `${path} does not exist.`, 'Name a tmuxp or tmuxinator file.');
  if (file.layout.windows.length > 0) return file;
  throw new LeasemuxError('config_invalid', `${path} declares no windows.`, 'Add `windows:` to it.', {
    file: path,
  });
}

/** The person trusts a file by naming it. An agent does not. */
export function namedPlan(call: Call, root: string, file: LayoutFile): SessionPlan {
  if (call.actor === PERSON || isLayoutTrusted(call.store, root, file)) return planOf(call, root, file);
  throw new LeasemuxError(
    'config_untrusted',
    `${file.path} can run commands, and the person has not trusted it for ${root}.`,
    `The person reads it, then runs: lmx open ${shellWord(root)} --layout ${shellWord(file.path)}`,
    { file: file.path, root, digest: file.digest, commands: commandsToTrust(file.layout) },
  );
}

import { entriesOf, list, type Path, type Reader, refined, ValidationError } from '../yaml-reader.js';
import {
  checkPaneCount,
  type DeclaredPane,
  type DeclaredWindow,
  type Layout,
  paneBudget,
  paneName,
} from './layout.js';
import { commandText, count, isNull, looseFields, word } from './readers.js';

const none = new Map<string, string>();

const commands: Reader<string[]> = (value, path) =>
  list((item, at) => (isNull(item) ? [] : [commandText(item, at)]))(value, path).flat();
const joinedBy = (separator: string) => refined(commands, (lines) => lines.join(separator) || undefined);
const line = joinedBy('; ');

const pane: Reader<{ name?: string; lines: string[] }> = (value, path) => {
  if (!(value instanceof Map)) return { lines: commands(value, path) };
  const [name = '', body] = entriesOf(value, path)[0] ?? [];
  return { name, lines: commands(body, [...path, name]) };
};

function windowReader(warnings: string[]) {
  const details = looseFields(warnings, {
    root: word,
    layout: word,
    pre: joinedBy(' && '),
    synchronize: word,
    focused_pane: word,
    panes: list(pane),
  });
  const window: Reader<ReturnType<typeof details> & { name?: string; at: Path }> = (value, path) => {
    if (!(value instanceof Map) || value.size === 0)
      throw new ValidationError(path, 'must be `name: command`, or `name:` with its panes below');
    const [[name, body] = ['', null], ...extraEntries] = entriesOf(value, path);
    for (const [key] of extraEntries)
      warnings.push(`${[...path, key].join('.')} is ignored. Indent it further, to put it under ${name}.`);
    const at = [...path, name];
    const read = body instanceof Map ? details(body, at) : { panes: [{ lines: commands(body, at) }] };
    if ('synchronize' in read && /^(true|yes|on|before)$/i.test(read.synchronize ?? ''))
      warnings.push(`${at.join('.')}.synchronize is taken as "after": each pane gets only its own commands.`);
    return { ...read, at, name: isNull(name) ? undefined : name };
  };
  return window;
}

const anotherServer = 'choose the server with --socket';
const onlyOnce = 'leasemux runs hooks only when it creates the workspace';
const unsupported = {
  socket_name: anotherServer,
  socket_path: anotherServer,
  tmux_command: anotherServer,
  tmux_options: 'it would change the whole tmux server',
  cli_args: 'it would change the whole tmux server',
  attach: 'to stay detached, use -d',
  on_project_restart: onlyOnce,
  on_project_exit: onlyOnce,
  on_project_stop: onlyOnce,
  post: onlyOnce,
};

export const tmuxinatorFile: Reader<Layout> = (value, path) => {
  const warnings: string[] = [];
  const windowList = list(windowReader(warnings));
  const file = looseFields(
    warnings,
    {
      name: word,
      project_name: word,
      root: word,
      project_root: word,
      on_project_start: line,
      pre: line,
      on_project_first_start: line,
      pre_window: line,
      pre_tab: line,
      rbenv: commandText,
      rvm: commandText,
      startup_window: word,
      startup_pane: count,
      windows: windowList,
      tabs: windowList,
    },
    unsupported,
  )(value, path);

  const declared = file.tabs ?? file.windows ?? [];
  checkPaneCount(declared.reduce((sum, { panes }) => sum + (panes?.length || 1), 0));
  const ruby = file.rbenv ? `rbenv shell ${file.rbenv}` : file.rvm && `rvm use ${file.rvm}`;
  const beforeEachPane = ruby ?? file.pre_tab ?? file.pre_window;
  const { startup_window: startup } = file;
  const startIndex = /^\d+$/.test(startup ?? '') ? Number(startup) : undefined;
  const startWindow =
    startup === undefined || startIndex !== undefined
      ? undefined
      : declared.find(({ name }) => name === startup);
  if (startup !== undefined && startIndex === undefined && !startWindow)
    warnings.push(`startup_window is ignored: no window is named ${startup}.`);

  // tmuxinator allows any text as a pane title. It becomes the terminal's name only if it is valid and unique.
  const taken = new Set<string>();
  const claim = (name = '') =>
    paneName.test(name) && !taken.has(name) ? (taken.add(name), name) : undefined;

  const withinBudget = paneBudget();
  const windows = declared.map((window): DeclaredWindow => {
    const { name, root, layout = 'tiled', pre, synchronize = '', focused_pane, panes = [] } = window;
    return {
      paths: { name: window.at, layout: [...window.at, 'layout'] },
      name,
      layout,
      directory: root,
      options: /^(true|yes|on|before|after)$/i.test(synchronize)
        ? new Map([['synchronize-panes', 'on']])
        : none,
      focus: window === startWindow,
      panes: (panes.length > 0 ? panes : [{ name: undefined, lines: [] }]).map(
        (one, position): DeclaredPane =>
          withinBudget({
            name: claim(one.name),
            env: none,
            focus: focused_pane !== undefined && [one.name, String(position)].includes(focused_pane),
            commands: [beforeEachPane, panes.length > 0 ? pre : undefined, ...one.lines].flatMap((text) =>
              text ? [{ text, enter: true, sleepBeforeMs: 0, sleepAfterMs: 0 }] : [],
            ),
          }),
      ),
    };
  });

  return {
    format: 'tmuxinator',
    name: file.project_name ?? file.name,
    directory: file.project_root ?? file.root,
    env: none,
    options: none,
    // Joined into one script, so that each hook sees the variables set by earlier ones.
    script:
      [file.on_project_start, file.pre, file.on_project_first_start].filter(Boolean).join('\n') || undefined,
    startAt: { window: startIndex, pane: file.startup_pane },
    windows,
    warnings,
  };
};

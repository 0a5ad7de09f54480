// Reads tmuxp's format, which the project file's `windows:` section also uses.
import { byType } from '../json-schema.js';
import * as validators from '../validators.js';
import {
  about,
  list,
  mappingSchema,
  type Path,
  type Reader,
  refined,
  requiredKey,
  scalar,
  schemaOf,
  shorthand,
  ValidationError,
  withSchema,
} from '../yaml-reader.js';
import {
  checkPaneCount,
  type DeclaredCommand,
  type DeclaredWindow,
  type Layout,
  paneBudget,
  paneName,
} from './layout.js';
import { commandText, count, isNull, looseFields, tmuxOptions, toggle, variables, word } from './readers.js';

const seconds = refined(
  scalar(
    validators.textThat('a number of seconds', (text) => /^(\d+(\.\d*)?|\.\d+)(e[-+]?\d\d?)?$/i.test(text)),
  ),
  (text) => Math.round(Number(text) * 1000),
);
const name = scalar(
  validators.textThat('a name of up to 64 letters, digits and _ . @ + -', (text) => paneName.test(text)),
);
const timing = {
  enter: about('Press Enter after the command. On by default.', toggle),
  sleep_before: about('Seconds to wait before the command.', seconds),
  sleep_after: about('Seconds to wait after the command.', seconds),
};
const none = new Map<string, string>();

function readersFor(warnings: string[]) {
  const command = refined(
    shorthand('cmd', looseFields(warnings, { cmd: commandText, ...timing })),
    (read, path) => ({
      ...read,
      cmd: requiredKey(read.cmd, path, 'cmd'),
    }),
  );
  const commands = withSchema(schemaOf(list(command)), (value, path) => {
    const items: unknown[] = Array.isArray(value) ? value : [value];
    if (items.length === 1 && (items[0] === 'blank' || items[0] === 'pane')) return [];
    return list((item, at) => (isNull(item) ? [] : [command(item, at)]))(value, path).flat();
  });
  const before = withSchema(
    byType('object', mappingSchema({ shell_command: commands }), schemaOf(commands)),
    (value, path) =>
      commands(value instanceof Map && value.has('shell_command') ? value.get('shell_command') : value, path),
  );

  const inherited = {
    start_directory: about(
      'The working directory, relative to that of the enclosing window or session.',
      word,
    ),
    environment: about('Environment variables to set.', variables),
    shell_command_before: about("Commands to type before each pane's own commands.", before),
    suppress_history: about(
      'Type a space before each command, to keep it out of the shell history. On by default.',
      toggle,
    ),
  };
  const pane = shorthand(
    'shell_command',
    looseFields(warnings, {
      name: about("The terminal's name, as in WORKSPACE:NAME.", name),
      shell_command: about('The commands to type.', commands),
      shell: about('A program to run instead of your shell.', word),
      focus: about('Make it the active pane.', toggle),
      ...inherited,
      ...timing,
    }),
  );
  const options = tmuxOptions(warnings);
  const window = looseFields(warnings, {
    window_name: about("The window's name.", word),
    window_index: about("The window's number.", count),
    window_shell: about('A program to run instead of your shell, in each pane.', word),
    layout: about('A tmux layout name, such as tiled, or a layout string.', word),
    focus: about('Make it the current window.', toggle),
    options: about('tmux window options to set.', options),
    options_after: about('Same as `options`.', options),
    panes: about('The panes. Each is a command, or a mapping of pane settings.', list(pane)),
    ...inherited,
  });
  const windows = list(window);
  const session = looseFields(
    warnings,
    { session_name: word, before_script: word, options, windows, ...inherited },
    {
      plugins: "tmuxp's plugins are Python",
      global_options: 'it would change the whole tmux server',
      socket_name: 'choose the server with --socket',
    },
  );
  return { windows, session };
}

type Session = ReturnType<ReturnType<typeof readersFor>['session']>;
type Window = NonNullable<Session['windows']>[number];
type Pane = NonNullable<Window['panes']>[number];

function commandsOf(session: Session, window: Window, pane: Pane): DeclaredCommand[] {
  const suppressHistory =
    pane.suppress_history ?? window.suppress_history ?? session.suppress_history ?? true;
  let { enter = true, sleep_before = 0, sleep_after = 0 } = pane;
  const before = [session, window, pane].flatMap((level) => level.shell_command_before ?? []);
  return [...before, ...(pane.shell_command ?? [])].map((command) => {
    // As in tmuxp, a command's settings carry over to the commands after it.
    ({ enter = enter, sleep_before = sleep_before, sleep_after = sleep_after } = command);
    return {
      text: `${suppressHistory ? ' ' : ''}${command.cmd}`,
      enter,
      sleepBeforeMs: sleep_before,
      sleepAfterMs: sleep_after,
    };
  });
}

function windowOf(
  session: Session,
  window: Window,
  path: Path,
  withinBudget: ReturnType<typeof paneBudget>,
): DeclaredWindow {
  const panes: Pane[] = window.panes?.length ? window.panes : [{}];
  const hasFocus = panes.some(({ focus }) => focus);
  const defaultShell = session.options?.get('default-command') || session.options?.get('default-shell');
  const optionPaths = (['options', 'options_after'] as const).flatMap((key) =>
    [...(window[key]?.keys() ?? [])].map((option): [string, Path] => [option, [...path, key, option]]),
  );
  return {
    paths: {
      name: [...path, 'window_name'],
      layout: [...path, 'layout'],
      index: [...path, 'window_index'],
      options: new Map(optionPaths),
    },
    name: window.window_name,
    index: window.window_index,
    layout: window.layout,
    directory: window.start_directory,
    options: new Map([...(window.options ?? []), ...(window.options_after ?? [])]),
    focus: window.focus ?? false,
    panes: panes.map((pane, position) =>
      withinBudget({
        name: pane.name,
        directory: pane.start_directory,
        shell: pane.shell ?? window.window_shell ?? defaultShell,
        env: pane.environment ?? window.environment ?? none,
        focus: hasFocus ? (pane.focus ?? false) : position === panes.length - 1,
        commands: commandsOf(session, window, pane),
      }),
    ),
  };
}

function checkUnique(values: [string | number | undefined, Path][]): void {
  const seen = new Set<unknown>();
  for (const [value, path] of values) {
    if (value !== undefined && seen.has(value)) throw new ValidationError(path, `repeats ${value}`);
    seen.add(value);
  }
}

function layoutOf(format: Layout['format'], session: Session, warnings: string[]): Layout {
  const { windows = [] } = session;
  checkPaneCount(windows.reduce((sum, { panes }) => sum + (panes?.length || 1), 0));
  checkUnique(windows.map((window, at) => [window.window_index, ['windows', at, 'window_index']]));
  checkUnique(
    windows.flatMap(({ panes = [] }, at) =>
      panes.map((pane, position): [string | undefined, Path] => [
        pane.name,
        ['windows', at, 'panes', position, 'name'],
      ]),
    ),
  );
  const withinBudget = paneBudget();
  return {
    format,
    name: session.session_name,
    directory: session.start_directory,
    env: session.environment ?? none,
    options: session.options ?? none,
    script: session.before_script,
    windows: windows.map((window, at) => windowOf(session, window, ['windows', at], withinBudget)),
    warnings,
  };
}

export const tmuxpFile: Reader<Layout> = (value, path) => {
  const warnings: string[] = [];
  return layoutOf('tmuxp', readersFor(warnings).session(value, path), warnings);
};

export const ownWindows = withSchema(schemaOf(readersFor([]).windows), (value, path) => {
  const warnings: string[] = [];
  return layoutOf('leasemux', { windows: readersFor(warnings).windows(value, path) }, warnings);
});

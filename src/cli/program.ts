import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { exitStatuses, LeasemuxError } from '../core/errors.js';
import { type AuthorityOptions, createAuthority } from '../core/operations/authority.js';
import { requireOperation } from '../core/operations/invoke.js';
import { type Input, type OperationName, operations } from '../core/operations/table.js';
import type { Invocation } from './command-spec.js';
import { commandSpecOf, commandNames, groups } from './commands.js';
import { addCompletionCommands } from './completion-command.js';
import { addMcpCommand } from './mcp-command.js';
import { printJson, printLine, printText, reportFailure, showWarnings, warn } from './output.js';
import { addServeCommand } from './serve-command.js';
import { callAskingForTrust } from './trust.js';
import { runTui } from './tui-command.js';
import { unknownCommand, usageFailure } from './usage.js';

export interface GlobalFlags {
  json?: boolean;
  as?: string;
  socket?: string;
  host?: string;
  operationId?: string;
  popup?: boolean;
}

const globalFlags = {
  '--json': 'print one JSON value, also on failure',
  '--as <name>': 'act as this agent (or set LEASEMUX_ACTOR)',
  '--socket <path>': 'use this tmux server (or set LEASEMUX_SOCKET)',
  '--host <host>': 'run it on this host',
  '--operation-id <id>': 'make a change safe to retry',
};

/** What the command that ran has decided about the exit status. */
interface Ending {
  status: number;
  failureStatus?: number;
  advice?: string;
}

function authorityOptions({ as, socket, host }: GlobalFlags): AuthorityOptions {
  if (socket === '')
    throw new LeasemuxError('bad_input', '--socket is empty.', "Give the path of a tmux server's socket.");
  return { actor: as, socket, host };
}

async function runOperation<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  flags: Record<string, unknown>,
  globals: GlobalFlags,
): Promise<number> {
  const behaviour = commandSpecOf(name);
  const authority = createAuthority({ ...authorityOptions(globals), blocking: true });
  const invocation: Invocation<Name> = {
    authority,
    input,
    flags,
    json: globals.json ?? false,
    call: (given, signal) =>
      callAskingForTrust(
        authority,
        name,
        given,
        { operationId: globals.operationId, signal, onProgress: globals.json ? undefined : warn },
        !globals.json,
      ),
    async print(result) {
      if (globals.json) return printJson(result);
      showWarnings(result);
      printLine(await behaviour.text(result, input));
    },
  };
  try {
    if (behaviour.run) return (await behaviour.run(invocation)) ?? 0;
    await invocation.print(await invocation.call(input));
    return 0;
  } finally {
    await authority.close();
  }
}

const exampleOf = (name: OperationName) =>
  `lmx ${name.replace('.', ' ')} ${operations[name].example ?? ''}`.trim();

function groupNamed(program: Command, name: string): Command {
  return (
    program.commands.find((command) => command.name() === name) ??
    program
      .command(name)
      .description(groups[name] ?? '')
      // Or its default command would take a mistyped one for an argument.
      .hook('preSubcommand', (group, chosen) => {
        const [word = chosen.name()] = group.args;
        if (word !== chosen.name() && !word.startsWith('-')) throw unknownCommand(group, word);
      })
      .addHelpText(
        'after',
        ({ command }) =>
          `\nExamples:${command.commands.map((one) => `\n  ${exampleOf(`${name}.${one.name()}` as OperationName)}`).join('')}`,
      )
  );
}

function addOperation(program: Command, name: OperationName, ending: Ending): void {
  const { summary, parameters } = requireOperation(name);
  const [first = '', second] = name.split('.');
  const command = second
    ? groupNamed(program, first).command(second, { isDefault: second === 'ls' })
    : program.command(first);
  command.description(summary).addHelpText('after', `\nExample:\n  ${exampleOf(name)}`);

  const positionals: string[] = [];
  for (const [key, { cli, about }] of Object.entries(parameters)) {
    if (cli?.startsWith('-')) command.option(cli, about);
    else if (cli) positionals[command.argument(cli, about).registeredArguments.length - 1] = key;
  }
  for (const [flag, about] of Object.entries(commandSpecOf(name).flags ?? {})) command.option(flag, about);

  command.action(async () => {
    const flags = command.opts();
    const input = Object.fromEntries([
      ...positionals.map((key, index): [string, unknown] => [key, command.processedArgs[index]]),
      ...Object.entries(flags).filter(([key]) => key in parameters),
    ]);
    ending.status = await runOperation(name, input, flags, program.opts());
  });
}

/** With `only`, just that command is set up, which is quicker. */
export function createProgram(ending: Ending = { status: 0 }, only?: string): Command {
  const program = new Command('lmx')
    .description(`${manifest.description}.\nAlone, it opens the TUI. With a path, it opens that directory.`)
    .helpCommand(true)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: printText, outputError: () => undefined })
    .hook('preSubcommand', (_, command) => {
      const { failureStatus, advice } = commandSpecOf(command.name() as OperationName);
      Object.assign(ending, { failureStatus, advice });
    });
  for (const [flag, about] of Object.entries(globalFlags)) program.option(flag, about);
  const wanted = commandNames.filter((name) => name.split('.')[0] === only);
  for (const name of wanted.length > 0 ? wanted : commandNames) addOperation(program, name, ending);

  if (wanted.length > 0) return program;
  addMcpCommand(program, () => authorityOptions(program.opts()));
  addCompletionCommands(program);
  addServeCommand(program);
  // Only without a command, or text that starts with -V would print the version and send nothing.
  program.version(manifest.version);
  program.option('--popup', 'the switcher for tmux display-popup -E: filter, switch, exit');

  // After the subcommands, which would inherit the setting.
  return program.allowExcessArguments().action(async () => {
    const [word] = program.args;
    if (word !== undefined) throw unknownCommand(program, word);
    const globals = program.opts<GlobalFlags>();
    const isWatched = !globals.json && process.stdin.isTTY && process.stdout.isTTY;
    ending.status = await (isWatched
      ? runTui(authorityOptions(globals), globals.popup)
      : runOperation('ls', {}, {}, globals));
  });
}

const takesValue = (flag = '') => Object.keys(globalFlags).some((usage) => usage.startsWith(`${flag} <`));

function commandWord(argv: string[]): string | undefined {
  return argv.find((arg, index) => !arg.startsWith('-') && !takesValue(argv[index - 1]));
}

/** `lmx PATH` is `lmx open PATH`. */
function withImpliedOpen(argv: string[]): string[] {
  const first = commandWord(argv);
  return first === '.' || first === '..' || first?.includes('/') ? ['open', ...argv] : argv;
}

/** Commander's own `help` stops at a group. */
function withNestedHelp(argv: string[]): string[] {
  const [first, ...words] = argv;
  return first === 'help' && commandNames.some((name) => name === words.join('.'))
    ? [...words, '--help']
    : argv;
}

/** Returns the exit status. */
export async function runCli(given: string[]): Promise<number> {
  const argv = withNestedHelp(withImpliedOpen(given));
  const ending: Ending = { status: 0 };
  const program = createProgram(ending, commandWord(argv));
  try {
    await program.parseAsync(argv, { from: 'user' });
    return ending.status;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    const flags = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
    const { code } = reportFailure(
      error instanceof CommanderError ? usageFailure(error, ending.advice) : error,
      flags.includes('--json'),
    );
    return ending.failureStatus ?? exitStatuses[code];
  }
}

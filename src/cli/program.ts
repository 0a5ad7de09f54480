import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { exitStatuses, LeasemuxError } from '../core/errors.js';
import { type AuthorityOptions, createAuthority } from '../core/operations/authority.js';
import { requireOperation } from '../core/operations/invoke.js';
import { type Input, type OperationName, operations } from '../core/operations/table.js';
import type { Invocation } from './command-spec.js';
import { commandSpecOf, commandNames, parentSummaries } from './commands.js';
import { addCompletionCommands } from './completion-command.js';
import { helpGroupOf } from './help-groups.js';
import { addMcpCommand } from './mcp-command.js';
import { printJson, printLine, printText, reportFailure, showWarnings, warn } from './output.js';
import { addServeCommand } from './serve-command.js';
import { callAskingForTrust } from './trust.js';
import { runTui } from './tui-command.js';
import { unknownCommand, usageFailure } from './usage.js';

interface GlobalFlags {
  json?: boolean;
  as?: string;
  socket?: string;
  host?: string;
  operationId?: string;
  popup?: boolean;
}

const globalFlags = {
  '--json': 'print the result or the error as JSON',
  '--as <name>': 'act as this agent (or set LEASEMUX_ACTOR)',
  '--socket <path>': 'use this tmux server (or set LEASEMUX_SOCKET)',
  '--host <host>': 'run the command on this remote host',
  '--operation-id <id>': 'make a change idempotent, so that it is safe to retry',
};

/** How the process exits. The command that runs fills this in. */
interface ExitState {
  status: number;
  failureStatus?: number;
  advice?: string;
}

function authorityOptions({ as, socket, host }: GlobalFlags): AuthorityOptions {
  if (socket === '')
    throw new LeasemuxError(
      'bad_input',
      '--socket is empty.',
      'Use --socket with the path of a tmux socket.',
    );
  return { actor: as, socket, host };
}

async function runOperation<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  flags: Record<string, unknown>,
  globals: GlobalFlags,
): Promise<number> {
  const spec = commandSpecOf(name);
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
      printLine(await spec.text(result, input));
    },
  };
  try {
    if (spec.run) return (await spec.run(invocation)) ?? 0;
    await invocation.print(await invocation.call(input));
    return 0;
  } finally {
    await authority.close();
  }
}

const exampleOf = (name: OperationName) =>
  `lmx ${name.replace('.', ' ')} ${operations[name].example ?? ''}`.trim();

function parentCommand(program: Command, name: string): Command {
  return (
    program.commands.find((command) => command.name() === name) ??
    program
      .command(name)
      .description(parentSummaries[name] ?? '')
      // Otherwise the default subcommand would treat a mistyped subcommand as its argument.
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

function addOperation(program: Command, name: OperationName, exit: ExitState): void {
  const { summary, parameters } = requireOperation(name);
  const [first = '', second] = name.split('.');
  const command = second
    ? parentCommand(program, first).command(second, { isDefault: second === 'ls' })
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
    exit.status = await runOperation(name, input, flags, program.opts());
  });
}

/** A command in the help's list. Without `[options]`, the descriptions fit in 80 columns. */
const subcommandTerm = (command: Command) =>
  `${command.name()} ${command.usage().replace('[options]', '').trim()}`.trim();

const isInteractive = () => process.stdin.isTTY && process.stdout.isTTY;

/** With `only`, sets up just that command, which is faster. */
export function createProgram(exit: ExitState = { status: 0 }, only?: string): Command {
  const program = new Command('lmx')
    .description(
      `${manifest.description}.\nWith no arguments, it opens the TUI. With a path, it opens that directory.`,
    )
    .exitOverride()
    .configureHelp({ showGlobalOptions: true, subcommandTerm })
    .configureOutput({ writeOut: printText, outputError: () => undefined })
    .hook('preSubcommand', (_, command) => {
      const { failureStatus, advice } = commandSpecOf(command.name() as OperationName);
      Object.assign(exit, { failureStatus, advice });
    });
  for (const [flag, about] of Object.entries(globalFlags)) program.option(flag, about);
  const wanted = commandNames.filter((name) => name.split('.')[0] === only);
  for (const name of wanted.length > 0 ? wanted : commandNames) addOperation(program, name, exit);

  if (wanted.length > 0) return program;
  addMcpCommand(program, () => authorityOptions(program.opts()));
  addCompletionCommands(program);
  addServeCommand(program);
  for (const command of program.commands) command.helpGroup(helpGroupOf(command.name()));
  // Added after the subcommands, which would otherwise inherit this help command and its heading.
  program.commandsGroup(helpGroupOf('help')).helpCommand(true);
  // Not added for a subcommand: sending text that starts with -V would print the version instead.
  program.version(manifest.version);
  program.option('--popup', 'run as a terminal switcher, for tmux display-popup -E');

  // Set this after adding the subcommands, which would otherwise inherit it.
  return program.allowExcessArguments().action(async () => {
    const [word] = program.args;
    if (word !== undefined) throw unknownCommand(program, word);
    const globals = program.opts<GlobalFlags>();
    exit.status = await (!globals.json && isInteractive()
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

/** Commander's `help` command does not handle nested commands such as `help lease take`. */
function withNestedHelp(argv: string[]): string[] {
  const [first, ...words] = argv;
  return first === 'help' && commandNames.some((name) => name === words.join('.'))
    ? [...words, '--help']
    : argv;
}

/** Returns the exit status. */
export async function runCli(given: string[]): Promise<number> {
  const argv = withNestedHelp(withImpliedOpen(given));
  const exit: ExitState = { status: 0 };
  try {
    // Setting up every command would delay the first frame.
    if (argv.length === 0 && isInteractive()) return await runTui({});
    await createProgram(exit, commandWord(argv)).parseAsync(argv, { from: 'user' });
    return exit.status;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    const flags = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
    const { code } = reportFailure(
      error instanceof CommanderError ? usageFailure(error, exit.advice) : error,
      flags.includes('--json'),
    );
    return exit.failureStatus ?? exitStatuses[code];
  }
}

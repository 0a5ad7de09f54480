import { Argument, type Command } from 'commander';
import { printJson, printLine } from './output.js';

export function addCompletionCommands(program: Command): void {
  program
    .command('completion')
    .description('Print a shell completion script for commands, flags and targets')
    .addArgument(new Argument('<shell>', 'bash, zsh or fish').choices(['bash', 'zsh', 'fish']))
    .addHelpText('after', '\nExample:\n  eval "$(lmx completion bash)"')
    .action(async (shell: 'bash' | 'zsh' | 'fish') => {
      const script = (await import('./completion/complete.js')).scripts[shell];
      if (program.opts().json) printJson({ shell, script });
      else printLine(script.trimEnd());
    });
  program
    .command('complete [words...]', { hidden: true })
    .action(async (words: string[]) =>
      printLine(await (await import('./completion/complete.js')).complete(program, words)),
    );
}

import type { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description("Answer another machine's lmx on stdio. --host starts this over ssh")
    .addHelpText('after', '\nExample:\n  ssh build lmx serve')
    .action(async () => {
      const { serve } = await import('../core/operations/remote/serve.js');
      // A change that has begun must end and be remembered, even when its connection has gone.
      process.on('SIGHUP', () => undefined);
      process.stdout.on('error', () => undefined);
      const { socket } = program.opts<{ socket?: string }>();
      await serve({ socket, version: manifest.version }, process.stdin, (text) => process.stdout.write(text));
    });
}

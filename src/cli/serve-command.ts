import type { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('Serve a remote lmx over stdio (--host starts this over ssh)')
    .addHelpText('after', '\nExample:\n  ssh build lmx serve')
    .action(async () => {
      const { serve } = await import('../core/operations/remote/serve.js');
      // A change that has started must finish and be recorded, even if the connection is lost.
      process.on('SIGHUP', () => undefined);
      process.stdout.on('error', () => undefined);
      const { socket } = program.opts<{ socket?: string }>();
      await serve({ socket, version: manifest.version }, process.stdin, (text) => process.stdout.write(text));
    });
}

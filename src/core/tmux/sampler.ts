// Notices changes in a tmux server without starting a client for each look, which costs more than the look.
// One client runs a list of commands that prints a summary of the server, sleeps in tmux, and repeats.
import { type LineProcess, spawnLineProcess } from '../system/line-process.js';
import type { Tmux } from './gateway.js';
import { option, stampOption } from './options.js';
import type { Command } from './syntax.js';

/** A command list is limited to about 16 KB. */
const SAMPLES_PER_CLIENT = 30;
const END = '|end of sample';

const variables = (...names: string[]) => names.map((name) => `#{${name}} `).join('');

// Each variable costs tmux time for every pane, so these are the few that change with no other sign.
const pane = variables('window_activity', 'window_name', 'pane_pid', 'pane_dead', stampOption.holder);

const sample: Command[] = [
  // This fails, and so ends the list, when the last session has closed. tmux does not exit while it has a client.
  ['list-panes', '-a', '-F', pane],
  ['list-sessions', '-F', variables('session_name', 'pane_id')],
  ['list-clients', '-F', variables('pane_id', 'client_flags')],
  ['display', '-p', `${variables(option.instance)}${END}`],
];

function commandsFor(intervalMs: number): Command[] {
  const sleep: Command = ['run-shell', '-d', String(intervalMs / 1000)];
  return Array.from({ length: SAMPLES_PER_CLIENT }, () => [...sample, sleep]).flat();
}

export class Sampler {
  private client: LineProcess | undefined;
  private waiting: ((sample: string | null) => void)[] = [];

  constructor(
    private readonly tmux: Tmux,
    readonly intervalMs: number,
  ) {}

  /**
   * A text that differs from an earlier one if a pane has had output, or panes, leases or clients have changed.
   * Null if tmux gives none. Once nobody asks, the client is left to finish, because tmux never frees the
   * remaining commands of one that is killed.
   */
  next(): Promise<string | null> {
    this.client ??= this.start();
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  readonly stop = (): void => this.client?.close(true);

  private deliver(sample: string | null): void {
    for (const resolve of this.waiting.splice(0)) resolve(sample);
  }

  private start(): LineProcess {
    let text = '';
    let samples = 0;
    process.once('exit', this.stop);
    return spawnLineProcess(
      [this.tmux.program, ...this.tmux.argv(commandsFor(this.intervalMs))],
      this.tmux.env,
      {
        onData: () => undefined,
        onLine: (line) => {
          text += line;
          if (!line.endsWith(END)) return;
          samples++;
          this.deliver(text);
          text = '';
        },
        onEnd: (status) => {
          process.off('exit', this.stop);
          const continues = status === 0 && samples === SAMPLES_PER_CLIENT && this.waiting.length > 0;
          this.client = continues ? this.start() : undefined;
          if (!continues) this.deliver(null);
        },
      },
    );
  }
}

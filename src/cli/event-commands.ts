import { printable } from '../core/format/text.js';
import type { Result } from '../core/operations/table.js';
import { pause } from '../core/system/waiting.js';
import type { TerminalEvent } from '../core/types.js';
import type { CommandSpec, Invocation } from './command-spec.js';
import { dayAndTime } from './listings.js';
import { printJson, printLine, warn } from './output.js';

const FOLLOW_INTERVAL_MS = 500;

function changeText({ type, status, agent, exitCode, action, actor }: TerminalEvent): string {
  if (type === 'lease') return `lease: ${action} (${actor})`;
  if (type === 'command_failed') return `a command failed with status ${exitCode}`;
  if (type === 'exit') return typeof exitCode === 'number' ? `exited with status ${exitCode}` : 'exited';
  return agent ? `${status} (${agent})` : `${status}`;
}

const eventLine = (event: TerminalEvent) =>
  printable(`${event.id}  ${dayAndTime(event.time)}  ${event.terminal}  ${changeText(event)}`);

async function showEvents({ input, flags, json, call, print }: Invocation<'events'>): Promise<number> {
  if (!flags.follow) return print(await call(input)).then(() => 0);
  for (let { after } = input, shown: string[] = []; ; await pause(FOLLOW_INTERVAL_MS)) {
    const { events, lastId, warnings } = await call({ after });
    // On stderr even with --json, so that every line on stdout is an event.
    for (const warning of warnings) if (!shown.includes(warning)) warn(`lmx: ${warning}`);
    for (const event of events) {
      if (json) printJson(event);
      else printLine(eventLine(event));
    }
    [after, shown] = [lastId, warnings];
  }
}

const endings: Record<Result<'watcher'>['reason'], string> = {
  no_work: 'No agent or queued prompt is left.',
  turned_off: 'The watcher is turned off. Run: lmx config set watcher true',
  tmux_ended: 'The tmux server is not running.',
  setup_removed: 'leasemux was removed from the tmux server.',
  state_deleted: 'There is no store.',
  replaced: 'Another watcher has taken over.',
};

export const eventCommands: { events: CommandSpec<'events'>; watcher: CommandSpec<'watcher'> } = {
  events: {
    flags: { '-f, --follow': 'keep printing new events' },
    run: showEvents,
    text: ({ events }) => events.map(eventLine).join('\n'),
  },
  watcher: { text: ({ reason }) => endings[reason] },
};

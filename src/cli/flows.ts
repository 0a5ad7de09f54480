// Commands that do more than call an operation and print its result: they confirm, attach, poll or
// set the exit status.
import { isFailure, type LeasemuxError } from '../core/errors.js';
import { clockTime, killQuestion } from '../core/format/labels.js';
import { printable, shellWord } from '../core/format/text.js';
import type { Result } from '../core/operations/table.js';
import { pause } from '../core/system/waiting.js';
import { PERSON } from '../core/types.js';
import type { Invocation } from './command-spec.js';
import { confirm, mustConfirm } from './confirm.js';
import { surviveHangUp } from './hang-up.js';
import { withTextFromStdin } from './input.js';
import { eventListing } from './listings.js';
import { printJson, printLine, printText, showWarnings, warn } from './output.js';
import { startText } from './worktree-add.js';

const FOLLOW_INTERVAL_MS = 400;
const WATCH_INTERVAL_MS = 1000;
// The same exit statuses as timeout(1).
const RUN_UNFINISHED = 124;
export const RUN_FAILED = 125;

const runNotes = (target: string) => ({
  waiting_for_input: `The command is waiting for input. Run: lmx send ${target} TEXT`,
  timeout: `The command is still running. To wait for its exit status, run: lmx wait ${target} --exit`,
  terminal_exited: "The terminal's shell has exited.",
});

export async function openAndAttach<Name extends 'open' | 'worktree.add'>({
  authority,
  input,
  flags,
  json,
  call,
  print,
}: Invocation<Name>) {
  const attaches =
    !flags.detach &&
    !json &&
    process.stdin.isTTY &&
    process.stdout.isTTY &&
    (await authority.actor()) === PERSON;
  // Someone who attaches watches the setup there, and may have to answer it.
  const result = await call(attaches && 'branch' in input ? { ...input, background: true } : input);
  if (!attaches) return print(result).then(() => 0);
  printLine(startText(result));
  showWarnings(result);
  const [agent] = (result as Partial<Result<'worktree.add'>>).agents ?? [];
  await authority.call('attach', { target: agent ? (agent.setup ?? agent.terminal) : result.workspace.name });
  return undefined;
}

export async function sendText({ input, flags, call, print }: Invocation<'send'>) {
  const result = await call(flags.stdin ? await withTextFromStdin(input) : input);
  await print(result);
  return result.outcome === 'unconfirmed' ? 1 : 0;
}

export async function confirmAndKill({ authority, input, flags, call, print }: Invocation<'kill'>) {
  const killDespiteHangUp = async (confirmed: typeof input) => {
    surviveHangUp();
    await print(await call(confirmed));
    return 0;
  };
  if (!(await mustConfirm({ authority, flags }))) return killDespiteHangUp(input);

  const [workspace] = await authority.call('ls', input).then(
    ({ workspaces }) => workspaces,
    (error: LeasemuxError) => (error.code === 'not_found' ? [] : Promise.reject(error)),
  );
  if (!workspace) return killDespiteHangUp({ ...input, confirmed: [] });
  await confirm(killQuestion(workspace, !/:|^%\d+$/.test(input.target)));
  const confirmed = workspace.terminals.flatMap(({ paneId }) => paneId ?? []);
  return killDespiteHangUp({ ...input, instance: workspace.instance ?? undefined, confirmed });
}

/** Prints output and ends its last line on stderr, so that the notice after it starts on a new line. */
function printUnfinished(output: string): void {
  printText(output);
  if (output !== '' && !output.endsWith('\n')) warn('');
}

export async function runCommand({ input, json, call, print }: Invocation<'run'>) {
  const interruption = new AbortController();
  process.once('SIGINT', () => interruption.abort());
  const result = await call(input, interruption.signal).catch((error: unknown) => {
    if (!json && isFailure(error, 'cancelled') && typeof error.details.output === 'string')
      printUnfinished(error.details.output);
    throw error;
  });
  const { reason, exitCode, output, truncated, cursor } = result;
  if (json) {
    await print(result);
  } else {
    if (reason === 'exited' && !truncated && !result.failure) printText(output);
    else printUnfinished(output);
    showWarnings(result);
    if (truncated)
      warn(
        cursor
          ? `lmx: The output was truncated. Run: lmx read ${shellWord(input.target)} --cursor ${cursor}`
          : "lmx: The start of the output is no longer in tmux's history.",
      );
    if (result.stoppedByLimit)
      warn("lmx: The command reached its profile's time limit, and was interrupted.");
    else if (result.message) warn(`lmx: ${result.message}`);
    else if (reason !== 'exited') warn(`lmx: ${result.hint ?? runNotes(shellWord(input.target))[reason]}`);
  }
  return exitCode ?? (reason === 'terminal_exited' || result.failure ? RUN_FAILED : RUN_UNFINISHED);
}

export async function watchNotifications({ json, call }: Invocation<'watch'>): Promise<never> {
  for (let lastWarning = ''; ; await pause(WATCH_INTERVAL_MS)) {
    try {
      // An older lmx on another host sends no warnings.
      const { notifications, bell, warnings = [] } = await call({});
      if (warnings.join() !== lastWarning) showWarnings({ warnings });
      lastWarning = warnings.join();
      for (const notification of notifications) {
        if (json) printJson(notification);
        else
          printLine(
            printable(`${clockTime(notification.time)}  ${notification.terminal}: ${notification.message}`),
          );
      }
      if (bell && process.stderr.isTTY) process.stderr.write('\x07');
    } catch (error) {
      if (!isFailure(error, 'tmux_unavailable')) throw error;
      if (error.message !== lastWarning) warn(`lmx: ${(lastWarning = error.message)}`);
    }
  }
}

export async function showLog({ input, flags, json, call, print }: Invocation<'log'>) {
  if (!flags.follow) {
    const result = await call(input);
    if (!json && result.events.length === 0)
      warn(`lmx: No events${input.target === undefined ? '' : ` for ${input.target}`}.`);
    return print(result).then(() => 0);
  }
  for (let next = input; ; await pause(FOLLOW_INTERVAL_MS)) {
    const { events } = await call(next);
    if (json) events.forEach(printJson);
    else printLine(await eventListing(events));
    const last = events.at(-1);
    if (last) next = { ...input, limit: undefined, since: undefined, after: last.id };
  }
}

export async function confirmAndRemove({ authority, input, flags, call, print }: Invocation<'worktree.rm'>) {
  const question = `Remove the worktree of ${input.branch}, with its terminals and ignored files?`;
  if (await mustConfirm({ authority, flags })) await confirm(question);
  surviveHangUp();
  return print(await call(input)).then(() => 0);
}

export async function runDoctor({ call, print }: Invocation<'doctor'>) {
  const result = await call({});
  await print(result);
  return result.ok ? 0 : 1;
}

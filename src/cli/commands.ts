import { countLabels } from '../core/attention.js';
import { isFailure, LeasemuxError } from '../core/errors.js';
import { clockTime, killQuestion, leaseLabel, stateLabel } from '../core/labels.js';
import type { OperationName, Result } from '../core/operations/table.js';
import { type Lease, PERSON } from '../core/shapes.js';
import { pause } from '../core/system/waiting.js';
import { plural, printable, shellLine, shellWord } from '../core/text.js';
import { askYesNo, canAsk, readStdinText } from './asking.js';
import type { Behaviour, Invocation } from './behaviour.js';
import {
  approvalListing,
  eventListing,
  leaseListing,
  profileExplanation,
  shortPath,
  workspaceListing,
} from './listings.js';
import { printJson, printLine, warn } from './output.js';
import { formatTable } from './table.js';
import { commandList } from './trust.js';

const FOLLOW_INTERVAL_MS = 400;
const WATCH_INTERVAL_MS = 1000;
// As timeout(1) has them.
const [RUN_NOT_ENDED, RUN_FAILED] = [124, 125];

const leaseText = {
  text: ({ lease }: { lease: Lease | null }, { target }: { target: string }) =>
    printable(lease ? `${lease.terminal}: ${leaseLabel(lease, Date.now())}` : `${target} is free.`),
};

const answerText = {
  text: ({ outcome, approval }: Result<'deny'>) => printable(`${outcome}: ${approval.command}`),
};

function launchText({ outcome, terminal, promptDelivered }: Result<'launch'>): string {
  const undelivered = promptDelivered === false ? '. The prompt was not delivered: use lmx send.' : '';
  return printable(`${terminal.address}: ${outcome.replace('_', ' ')}${undelivered}`);
}

const settingText = {
  text: ({ name, value }: { name: string; value: unknown }) => printable(`${name} = ${String(value)}`),
};

async function openAndAttach({
  authority,
  input,
  flags,
  json,
  call,
  print,
}: Invocation<'open'> | Invocation<'worktree.add'>) {
  const result = await call(input as never);
  if (!json) for (const warning of result.warnings) warn(`lmx: ${warning}`);
  const attaches =
    !flags.detach &&
    !json &&
    process.stdin.isTTY &&
    process.stdout.isTTY &&
    (await authority.actor()) === PERSON;
  if (attaches) await authority.call('attach', { target: result.workspace.name });
  else await print(result);
  return undefined;
}

async function sendText({ input, flags, call, print }: Invocation<'send'>) {
  if (flags.stdin && input.text !== undefined) {
    throw new LeasemuxError('bad_input', 'There is both text and --stdin.', 'Give one of them.');
  }
  const result = await call(flags.stdin ? { ...input, text: await readStdinText() } : input);
  await print(result);
  return result.outcome === 'unconfirmed' ? 1 : 0;
}

async function confirm(question: string): Promise<void> {
  if (!canAsk())
    throw new LeasemuxError(
      'bad_input',
      'This needs your word, and there is no terminal to ask on.',
      'Add --yes.',
    );
  if (!(await askYesNo(printable(question))))
    throw new LeasemuxError('cancelled', 'Nothing was changed.', 'Answer y, or add --yes.');
}

async function confirmAndKill({ authority, input, flags, call, print }: Invocation<'kill'>) {
  // The terminal that we run in may be the one that closes, and its leftovers must still be ended.
  const killDespiteHangUp = async (confirmed: typeof input) => {
    process.on('SIGHUP', () => undefined);
    await print(await call(confirmed));
    return 0;
  };
  if (flags.yes || (await authority.actor()) !== PERSON) return killDespiteHangUp(input);

  const [workspace] = await authority.call('ls', input).then(
    ({ workspaces }) => workspaces,
    (error: LeasemuxError) => (error.code === 'not_found' ? [] : Promise.reject(error)),
  );
  if (!workspace) return killDespiteHangUp({ ...input, confirmed: [] });
  await confirm(killQuestion(workspace, !/:|^%\d+$/.test(input.target)));
  const confirmed = workspace.terminals.flatMap(({ paneId }) => paneId ?? []);
  return killDespiteHangUp({ ...input, instance: workspace.instance ?? undefined, confirmed });
}

const runNotes = {
  waiting_for_input: 'The command waits for input. Answer it with lmx send.',
  timeout: 'The command is still running. Get its status with lmx wait --exit.',
  terminal_exited: "The terminal's shell has exited.",
};

async function runCommand({ input, json, call, print }: Invocation<'run'>) {
  const interruption = new AbortController();
  process.once('SIGINT', () => interruption.abort());
  const result = await call(input, interruption.signal);
  const { reason, exitCode, output, truncated, cursor } = result;
  if (json) {
    await print(result);
  } else {
    process.stdout.write(output);
    if (truncated)
      warn(
        cursor
          ? `lmx: For the rest of the output: lmx read ${shellWord(input.target)} --cursor ${cursor}`
          : "lmx: The start of the output has left tmux's history.",
      );
    if (result.stoppedByLimit)
      warn("lmx: The command reached its profile's time limit, and was interrupted.");
    else if (reason !== 'exited') warn(`lmx: ${runNotes[reason]}`);
  }
  return exitCode ?? (reason === 'terminal_exited' ? RUN_FAILED : RUN_NOT_ENDED);
}

async function keepWatching({ json, call }: Invocation<'watch'>): Promise<never> {
  for (let lastTrouble = ''; ; await pause(WATCH_INTERVAL_MS)) {
    try {
      const { notifications, bell } = await call({});
      lastTrouble = '';
      for (const one of notifications) {
        if (json) printJson(one);
        else printLine(printable(`${clockTime(one.time)}  ${one.terminal}: ${one.message}`));
      }
      if (bell && process.stderr.isTTY) process.stderr.write('\x07');
    } catch (error) {
      if (!isFailure(error, 'tmux_unavailable')) throw error;
      if (error.message !== lastTrouble) warn(`lmx: ${(lastTrouble = error.message)}`);
    }
  }
}

async function showLog({ input, flags, json, call, print }: Invocation<'log'>) {
  if (!flags.follow) return print(await call(input)).then(() => 0);
  for (let next = input; ; await pause(FOLLOW_INTERVAL_MS)) {
    const { events } = await call(next);
    if (json) events.forEach(printJson);
    else printLine(await eventListing(events));
    const last = events.at(-1);
    if (last) next = { ...input, limit: undefined, since: undefined, after: last.id };
  }
}

const opening = {
  flags: { '-d, --detach': 'do not attach' },
  run: openAndAttach,
  text: ({ outcome, workspace }: Result<'open'>) =>
    printable(`${workspace.name}: ${outcome} (${shortPath(workspace.root ?? '')})`),
};

async function confirmAndRemove({ authority, input, flags, call, print }: Invocation<'worktree.rm'>) {
  const question = `Remove the worktree of ${input.branch}, with its terminals and ignored files?`;
  if (!flags.yes && (await authority.actor()) === PERSON) await confirm(question);
  process.on('SIGHUP', () => undefined);
  return print(await call(input)).then(() => 0);
}

export const behaviours: { [Name in OperationName]?: Behaviour<Name> } = {
  open: opening,
  ls: { text: ({ workspaces }) => workspaceListing(workspaces) },
  launch: { text: launchText },
  attach: { text: () => '' },
  send: {
    flags: { '--stdin': 'read the text from standard input' },
    run: sendText,
    text: ({ outcome }) => outcome,
  },
  read: {
    text({ text, truncated, cursor }, input) {
      if (truncated) warn(`lmx: There is more: lmx read ${shellWord(input.target)} --cursor ${cursor}`);
      return text.replace(/\n$/, '');
    },
  },
  status: {
    text: (result) =>
      [
        `${stateLabel(result, Date.now())}${result.agent ? ` (${result.agent})` : ''}`,
        ...result.evidence.map(({ rule, region, text }) => `  ${rule}, in ${region}: ${text}`),
        ...(result.evidence.length === 0 ? ['  No rule matches the screen.'] : []),
      ]
        .map(printable)
        .join('\n'),
  },
  run: { run: runCommand, text: ({ output }) => output, failureStatus: RUN_FAILED },
  wait: {
    text: ({ reason, exitCode, match, terminal }) =>
      printable(
        [`${terminal.address}:`, reason === 'status' ? terminal.status : reason, match ?? exitCode]
          .filter((part) => part !== null)
          .join(' '),
      ),
  },
  signal: { text: ({ signal }, { target }) => printable(`${target}: sent ${signal}`) },
  kill: {
    flags: { '-y, --yes': 'do not ask' },
    run: confirmAndKill,
    text: ({ outcome, survivors = [] }, { target }) =>
      [
        `${target}: ${outcome.replace('_', ' ')}`,
        ...survivors.map(({ name, pid }) => `still running: ${name} (pid ${pid})`),
      ]
        .map(printable)
        .join('\n'),
  },
  fork: { text: launchText },
  save: { text: ({ workspaces }) => `Saved ${plural(workspaces.length, 'workspace')}.` },
  restore: {
    text({ workspaces, warnings }, { dryRun }) {
      for (const warning of warnings) warn(`lmx: ${warning}`);
      return `${dryRun ? 'Would restore' : 'Restored'} ${plural(workspaces.length, 'workspace')}.`;
    },
  },
  'worktree.add': opening,
  'worktree.rm': {
    flags: { '-y, --yes': 'do not ask' },
    run: confirmAndRemove,
    text: ({ outcome }, { branch }) => printable(`${branch}: ${outcome.replace('_', ' ')}`),
  },
  watch: { run: keepWatching, text: () => '' },
  statusline: {
    text: (counts) =>
      countLabels(counts)
        .map(([, label]) => label)
        .join('  '),
  },
  'lease.acquire': leaseText,
  'lease.renew': leaseText,
  'lease.release': leaseText,
  'lease.take': leaseText,
  'lease.handoff': leaseText,
  'lease.show': leaseText,
  'lease.ls': { text: ({ leases }) => leaseListing(leases) },
  log: {
    flags: { '-f, --follow': 'keep printing new events' },
    run: showLog,
    text: ({ events }) => eventListing(events),
  },
  approvals: { text: ({ approvals, answered }) => approvalListing([...approvals, ...answered]) },
  approve: answerText,
  deny: answerText,
  revoke: answerText,
  'profile.ls': {
    text: ({ profiles }) =>
      formatTable(
        ['NAME', 'SANDBOX', 'NETWORK', 'FROM'],
        profiles.map(({ name, sandbox, network, from }) => [
          name,
          sandbox,
          network ? 'on' : 'off',
          from.join(', '),
        ]),
      ),
  },
  'profile.explain': { text: profileExplanation },
  trust: {
    text: ({ file, commands }) =>
      file
        ? `Trusted ${printable(file)}${commandList(commands)}`
        : 'The project file has gone, and is no longer used.',
  },
  setup: {
    text: ({ removed, mcp }) =>
      removed
        ? 'Removed.'
        : mcp.map(({ agent, how }) => `${agent}\n${how.replace(/^/gm, '  ')}`).join('\n\n'),
  },
  'host.add': {
    text: ({ outcome, host }) =>
      printable(`${host.name}: ${outcome}. Try it with: lmx ls --host ${host.name}`),
  },
  'host.rm': { text: ({ outcome }, { name }) => printable(`${name}: ${outcome.replace('_', ' ')}`) },
  'host.ls': {
    text: ({ hosts }) =>
      hosts.length === 0
        ? 'No hosts yet. Add one with: lmx host add NAME'
        : formatTable(
            ['NAME', 'THROUGH', 'LMX'],
            hosts.map(({ name, destination, via, lmx }) => [
              name,
              shellLine(via ?? ['ssh', destination]),
              shellLine(lmx ?? ['lmx']),
            ]),
          ),
  },
  'config.ls': {
    text: ({ preferences }) =>
      formatTable(
        null,
        Object.entries(preferences).map(([name, value]) => [name, String(value)]),
      ),
  },
  'config.get': { text: ({ value }) => printable(String(value)) },
  'config.set': settingText,
  'config.unset': settingText,
};

/** Commands that only gather others. Alone, each runs its `ls`, if it has one. */
export const groups: Record<string, string> = {
  lease: 'One writer at a time: acquire, release, take, hand off',
  host: 'Other machines, over ssh',
  worktree: 'Open a branch in a git worktree of its own',
  profile: 'What a terminal may touch and run',
  config: 'Show and change preferences',
};

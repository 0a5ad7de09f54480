import { countLabels } from '../core/format/attention.js';
import { leaseLabel } from '../core/format/labels.js';
import { plural, printable, shellLine, shellWord } from '../core/format/text.js';
import { type OperationName, operations, type Result } from '../core/operations/table.js';
import { type Lease } from '../core/types.js';
import { answerCommand } from './answer-command.js';
import type { CommandSpec } from './command-spec.js';
import { yesFlag } from './confirm.js';
import { eventCommands } from './event-commands.js';
import { inboxCommands } from './inbox-commands.js';
import {
  confirmAndKill,
  confirmAndRemove,
  runDoctor,
  watchNotifications,
  openAndAttach,
  RUN_FAILED,
  runCommand,
  sendText,
  showLog,
} from './flows.js';
import { byHelpOrder } from './help-groups.js';
import { landingCommands } from './landing-commands.js';
import {
  approvalListing,
  checkListing,
  eventListing,
  leaseListing,
  profileExplanation,
  setupText,
  shortPath,
  workspaceListing,
} from './listings.js';
import { warn } from './output.js';
import { promptCommands, sendOutcomeText } from './prompt-commands.js';
import { reviewCommands } from './review-commands.js';
import { searchCommand } from './search-command.js';
import { statusCommand } from './status-command.js';
import { formatTable } from './table.js';
import { tidyingCommands } from './tidying-commands.js';
import { commandList } from './trust.js';
import { startText } from './worktree-add.js';

const leaseText = {
  text: ({ lease }: { lease: Lease | null }, { target }: { target: string }) =>
    printable(lease ? `${lease.terminal}: ${leaseLabel(lease, Date.now())}` : `${target} is free.`),
};

const approvalText = {
  text: ({ outcome, approval }: Result<'deny'>) => printable(`${outcome}: ${approval.command}`),
};

function launchText({ outcome, terminal, promptDelivered }: Result<'launch'>): string {
  const undelivered =
    promptDelivered === false ? '. The prompt was not delivered. Send it with lmx send.' : '';
  return printable(`${terminal.address}: ${outcome.replace('_', ' ')}${undelivered}`);
}

const settingValue = (value: unknown) =>
  typeof value === 'object' ? JSON.stringify(value) : `${value as string}`;

const settingText = {
  text: ({ name, value }: { name: string; value: unknown }) => printable(`${name} = ${settingValue(value)}`),
};

const openSpec = {
  flags: { '-d, --detach': 'do not attach' },
  run: openAndAttach,
  text: ({ outcome, workspace }: Result<'open'>) =>
    printable(`${workspace.name}: ${outcome} (${shortPath(workspace.root ?? '')})`),
};

/** The default output, for an operation that has no entry in `commandSpecs`. */
const plainFields = {
  text: (result: object) =>
    formatTable(
      null,
      Object.entries(result)
        .filter(([name]) => name !== 'warnings')
        .map(([name, value]) => [name, settingValue(value)]),
    ),
};

const commandSpecs: { [Name in OperationName]?: CommandSpec<Name> } = {
  open: openSpec,
  ls: { text: ({ workspaces }) => workspaceListing(workspaces) },
  launch: { text: launchText, advice: 'Put -- before the program.' },
  restart: { text: launchText },
  attach: { text: () => '' },
  send: {
    flags: { '--stdin': 'read the text from stdin' },
    run: sendText,
    text: sendOutcomeText,
  },
  ...promptCommands,
  read: {
    text({ text, truncated, cursor, note }, input) {
      if (note) warn(`lmx: ${note}`);
      if (truncated)
        warn(`lmx: The output was truncated. Run: lmx read ${shellWord(input.target)} --cursor ${cursor}`);
      return text.replace(/\n$/, '');
    },
  },
  answer: answerCommand,
  status: statusCommand,
  search: searchCommand,
  ...tidyingCommands,
  run: {
    run: runCommand,
    text: ({ output }) => output,
    failureStatus: RUN_FAILED,
    advice: 'Put the whole command in quotes.',
  },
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
    flags: yesFlag,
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
    text: ({ workspaces }, { dryRun }) =>
      `${dryRun ? 'Would restore' : 'Restored'} ${plural(workspaces.length, 'workspace')}.`,
  },
  'worktree.add': {
    ...openSpec,
    text: (result) => [openSpec.text(result), startText(result)].filter(Boolean).join('\n'),
  },
  'worktree.rm': {
    flags: yesFlag,
    run: confirmAndRemove,
    text: ({ outcome }, { branch }) => printable(`${branch}: ${outcome.replace('_', ' ')}`),
  },
  ...reviewCommands,
  ...landingCommands,
  ...eventCommands,
  ...inboxCommands,
  watch: { run: watchNotifications, text: () => '' },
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
  approve: approvalText,
  deny: approvalText,
  revoke: approvalText,
  'profile.ls': {
    text: ({ profiles }) =>
      formatTable(
        ['NAME', 'SANDBOX', 'NETWORK', 'FROM'],
        profiles.map(({ name, sandbox, network, hosts, from }) => [
          name,
          sandbox,
          hosts ? 'listed' : network ? 'on' : 'off',
          from.map((layer) => layer.replace(`${name} (`, '(')).join(', '),
        ]),
      ),
  },
  'profile.explain': { text: profileExplanation },
  trust: {
    text: ({ file, commands }) =>
      file
        ? `Trusted ${printable(file)}${commandList(commands)}`
        : 'The project file no longer exists, and is no longer used.',
  },
  doctor: { run: runDoctor, text: ({ checks }) => checkListing(checks) },
  setup: { text: setupText },
  'host.add': {
    text: ({ outcome, host }) =>
      printable(`${host.name}: ${outcome}. To test it, run: lmx ls --host ${host.name}`),
  },
  'host.rm': { text: ({ outcome }, { name }) => printable(`${name}: ${outcome.replace('_', ' ')}`) },
  'host.ls': {
    text: ({ hosts }) =>
      hosts.length === 0
        ? 'No hosts yet. Run: lmx host add NAME'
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
        Object.entries(preferences).map(([name, value]) => [name, settingValue(value)]),
      ),
  },
  'config.get': { text: ({ value }) => printable(settingValue(value)) },
  'config.set': settingText,
  'config.unset': settingText,
};

export const commandSpecOf = <Name extends OperationName>(name: Name): CommandSpec<Name> =>
  commandSpecs[name] ?? plainFields;

/** The operations that have a CLI command, in the order of the help. */
export const commandNames = (Object.keys(operations) as OperationName[])
  .filter((name) => operations[name].example !== null)
  .sort(byHelpOrder);

type ParentOf<Name> = Name extends `${infer Parent}.${string}` ? Parent : never;

/** Commands that have subcommands. Without a subcommand, each runs its `ls`, if it has one. */
export const parentSummaries: Record<string, string> = {
  lease: 'Control who may write to a terminal',
  queue: 'List or remove the prompts that wait for an agent',
  review: "Comment on a worktree's changes, and send the comments to its agent",
  host: 'Manage remote hosts',
  worktree: 'List git worktrees, open a branch in its own, or remove one',
  profile: 'Show what a terminal may access and run',
  config: 'Show and change preferences',
} satisfies Record<Exclude<ParentOf<OperationName>, OperationName>, string>;

// What the TUI says after a call has succeeded.
import { leaseLabel } from '../../core/format/labels.js';
import { plural } from '../../core/format/text.js';
import type { OperationName, Result } from '../../core/operations/table.js';
import type { Lease } from '../../core/types.js';
import { explainWarning, type HintContext } from '../state/hints.js';
import type { Notice } from '../state/model.js';
import { reportAdded } from '../worktrees/started.js';

const reportLease = ({ lease }: { lease: Lease | null }, subject: string) =>
  `${subject}: ${lease ? leaseLabel(lease, Date.now()) : 'free'}`;

const reportOpen = ({ outcome, workspace, warnings }: Result<'open'>) =>
  [`${workspace.name}: ${outcome}.`, ...warnings].join(' ');

const reportLaunch = ({ outcome }: Result<'restart'>, subject: string) =>
  `${subject}: ${outcome.replace('_', ' ')}`;

const reports: { [Name in OperationName]?: (result: Result<Name>, subject: string) => string } = {
  open: reportOpen,
  'worktree.add': reportAdded,
  launch: reportLaunch,
  restart: reportLaunch,
  send: ({ outcome, warnings = [] }, subject) =>
    [
      `${subject}: ${outcome === 'scheduled' ? 'queued until the agent is free.' : outcome}`,
      ...warnings,
    ].join(' '),
  reply: ({ outcome }, subject) => `${subject}: ${outcome}`,
  'queue.rm': (_, subject) => `${subject}: the prompt has left the inbox.`,
  kill: ({ outcome, survivors = [], warnings = [] }, subject) =>
    [
      `${subject}: ${outcome.replace('_', ' ')}`,
      ...survivors.map(({ name, pid }) => `${name} (pid ${pid}) is still running`),
      ...warnings,
    ].join(' · '),
  rename: (result, subject) =>
    `${subject} is now ${('terminal' in result ? result.terminal : result.workspace).name}.`,
  dismiss: ({ outcome }, subject) => `${subject}: ${outcome.replaceAll('_', ' ')}`,
  prune: ({ removed, warnings }) => [`Removed ${plural(removed.length, 'item')}.`, ...warnings].join(' '),
  restore: ({ workspaces, warnings }) =>
    [`Restored ${plural(workspaces.length, 'workspace')}.`, ...warnings].join(' '),
  approve: ({ approval }) => `Approved ${approval.state}: ${approval.command}`,
  deny: ({ approval }) => `Denied: ${approval.command}`,
  'lease.take': reportLease,
  'lease.release': reportLease,
  'lease.handoff': reportLease,
};

/** Null for an operation that needs no report, or whose caller makes its own. */
export function successNotice(
  context: HintContext,
  name: OperationName,
  result: { warnings?: string[] },
  subject: string,
): Notice | null {
  const report = reports[name] as ((result: object, subject: string) => string) | undefined;
  if (!report) return null;
  const warnings = result.warnings?.map((warning) => explainWarning(context, warning));
  return { tone: 'info', text: report({ ...result, warnings }, subject) };
}

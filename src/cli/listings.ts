import {
  approvalLabel,
  clockTime,
  eventDetail,
  stateLabel,
  timeLeft,
  waiters,
  workspaceLabel,
  writerLabel,
} from '../core/format/labels.js';
import { underLeads } from '../core/format/leads.js';
import { printable } from '../core/format/text.js';
import type { Result } from '../core/operations/table.js';
import { abbreviateHome, homeFrom } from '../core/system/environment.js';
import type { Approval, JournalEvent, Lease, Workspace } from '../core/types.js';
import { terminalWidth } from './output.js';
import { formatTable } from './table.js';

export const shortPath = (path: string) => abbreviateHome(path, homeFrom(process.env));

const isOnTerminal = () => terminalWidth() < Infinity;

/** An agent is listed under its lead, even if it runs in another workspace. */
function terminalsByWorkspace(workspaces: Workspace[]) {
  const listed = new Map(workspaces.map((workspace) => [workspace, [] as typeof ordered]));
  const rowsFor = new Map(
    workspaces.flatMap((workspace) =>
      workspace.terminals.map((terminal) => [terminal, listed.get(workspace)]),
    ),
  );
  const ordered = underLeads(workspaces.flatMap(({ terminals }) => terminals));
  let rows: typeof ordered | undefined;
  for (const row of ordered) {
    if (row.depth === 0) rows = rowsFor.get(row.terminal);
    rows?.push(row);
  }
  return listed;
}

export async function workspaceListing(workspaces: Workspace[]): Promise<string> {
  if (workspaces.length === 0) return 'No workspaces yet. Run: lmx open DIR';
  const listed = terminalsByWorkspace(workspaces);
  const rows = workspaces.flatMap((workspace) => [
    [
      workspace.name,
      workspaceLabel(workspace),
      '',
      '',
      shortPath(workspace.root ?? '') + (workspace.git ? ` (${workspace.git.branch})` : ''),
    ],
    ...(listed.get(workspace) ?? []).map(({ terminal, depth }) => [
      '  '.repeat(depth + 1) + terminal.address,
      stateLabel(terminal, Date.now()),
      writerLabel(terminal.lease),
      (terminal.agent ?? terminal.command) +
        (terminal.headless ? ' (headless)' : '') +
        (terminal.lead && depth === 0 ? ` (for ${terminal.lead})` : ''),
      terminal.cwd === workspace.root ? '' : shortPath(terminal.cwd),
    ]),
  ]);
  const table = await formatTable(['NAME', 'STATE', 'WRITER', 'COMMAND', 'DIRECTORY'], rows);
  const suggestsRestore = isOnTerminal() && workspaces.some(({ running }) => !running);
  return suggestsRestore ? `${table}\nTo restore stopped workspaces, run: lmx restore` : table;
}

export async function leaseListing(leases: Lease[]): Promise<string> {
  if (leases.length === 0) return 'No terminal is leased.';
  const rows = leases.map((lease) => [
    lease.terminal,
    writerLabel(lease),
    lease.state,
    String(lease.fence),
    timeLeft(lease, Date.now()),
    waiters(lease).join(', '),
  ]);
  return formatTable(['TERMINAL', 'HOLDER', 'STATE', 'FENCE', 'LEFT', 'WAITING'], rows);
}

/** The date in the local time zone. */
export function dayOf(iso: string): string {
  const date = new Date(iso);
  return [date.getFullYear(), date.getMonth() + 1, date.getDate()]
    .map((part) => String(part).padStart(2, '0'))
    .join('-');
}

export const dayAndTime = (iso: string) => `${dayOf(iso)} ${clockTime(iso)}`;

export function eventListing(events: JournalEvent[]): Promise<string> {
  // On a terminal, omit today's date to leave room for the other columns.
  const today = new Date().toDateString();
  const isToday = isOnTerminal() && events.every(({ time }) => new Date(time).toDateString() === today);
  return formatTable(
    null,
    events.map((event) => [
      isToday ? clockTime(event.time) : dayAndTime(event.time),
      event.actor,
      event.action,
      event.terminal ?? '',
      event.outcome,
      eventDetail(event),
    ]),
  );
}

export async function approvalListing(approvals: Approval[]): Promise<string> {
  if (approvals.length === 0) return 'No commands are waiting for approval.';
  // Each command gets its own line and is never truncated, because the user must see all of what
  // they approve.
  const table = await formatTable(
    ['ID', 'STATE', 'AGENT', 'TERMINAL', 'RULE', 'DIRECTORY'],
    approvals.map(({ id, state, actor, terminal, rule, cwd }) => [
      id,
      state,
      actor,
      terminal,
      rule,
      shortPath(cwd),
    ]),
  );
  const [titles, ...heads] = table.split('\n');
  return [
    titles,
    ...approvals.map(
      (one, index) =>
        `${heads[index]}\n  ${printable(one.destination ? approvalLabel(one) : `$ ${one.command}`)}`,
    ),
  ].join('\n');
}

const hostListLines = ({ allow, deny, ask }: { allow: string[]; deny: string[]; ask: boolean }) => [
  ...allow.map((host) => `allow ${host}`),
  ...deny.map((host) => `deny ${host}`),
  ask ? 'ask about any other host' : 'refuse any other host',
];

export function profileExplanation({
  profile,
  verdict,
  rule,
  reason,
}: Result<'profile.explain'>): Promise<string> {
  const limits = Object.entries(profile.limits).flatMap(([name, value]) =>
    value === null ? [] : [`${name} ${value}`],
  );
  const sections: [string, string[]][] = [
    ['from', profile.from],
    ['sandbox', [profile.sandboxed ? profile.sandbox : 'none']],
    ['network', profile.hosts?.flatMap(hostListLines) ?? [profile.network ? 'on' : 'off']],
    ['mount', profile.mounts.map(({ path, access }) => `${shortPath(path)} (${access})`)],
    ['hide', profile.hide.map(({ path, reason: why }) => shortPath(path) + (why ? ` (${why})` : ''))],
    ['show', profile.show.map(shortPath)],
    ['hide vars', profile.hideVariables],
    ['env', profile.env],
    ['allow', profile.allow.map((list) => list.join(', ') || 'nothing')],
    ['ask', profile.ask],
    ['deny', profile.deny],
    ['policy', profile.policy],
    ['limits', limits],
    ['verdict', verdict ? [[verdict, rule, reason].filter(Boolean).join(' · ')] : []],
  ];
  return formatTable(
    null,
    sections.flatMap(([title, lines]) => lines.map((line, index) => [index === 0 ? title : '', line])),
  );
}

const checkMarks = { ok: '✓', warning: '!', problem: '✗' };

/** Does not use formatTable, which would truncate the remedies. */
export function checkListing(checks: Result<'doctor'>['checks']): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  return checks
    .flatMap(({ name, status, detail, remedy }) => [
      `${checkMarks[status]} ${name.padEnd(width)}  ${detail}`,
      ...(remedy ? [`  ${' '.repeat(width)}  → ${remedy}`] : []),
    ])
    .map(printable)
    .join('\n');
}

/** Everything but the tmux commands is a comment, so the whole output can be appended to .tmux.conf. */
export function setupText({ removed, tmux, mcp, sandbox }: Result<'setup'>): string {
  if (removed) return 'Removed.';
  const registrations = mcp.map(({ agent, how }) => `#\n# ${agent}\n${how.replace(/^/gm, '#   ')}`);
  return [
    '# For ~/.tmux.conf',
    ...tmux,
    '',
    '# To give an agent terminals, register the MCP server with it.',
    // An older lmx on another host sends no notes.
    ...(sandbox?.notes ?? []).map((note) => `# ${printable(note)}`),
    ...registrations,
  ].join('\n');
}

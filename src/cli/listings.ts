import {
  clockTime,
  eventDetail,
  stateLabel,
  timeLeft,
  waiters,
  workspaceLabel,
  writerLabel,
} from '../core/labels.js';
import type { JournalEvent, Lease, Workspace } from '../core/shapes.js';
import { abbreviateHome, pathsFrom } from '../core/system/environment.js';
import { formatTable } from './table.js';

export const shortPath = (path: string) => abbreviateHome(path, pathsFrom(process.env).home);

export async function workspaceListing(workspaces: Workspace[]): Promise<string> {
  if (workspaces.length === 0) return 'No workspaces yet. Open one with: lmx open DIR';
  const rows = workspaces.flatMap((workspace) => [
    [workspace.name, workspaceLabel(workspace), '', '', shortPath(workspace.root ?? '')],
    ...workspace.terminals.map((terminal) => [
      `  ${terminal.address}`,
      stateLabel(terminal, Date.now()),
      writerLabel(terminal.lease),
      `${terminal.agent ?? terminal.command}${terminal.headless ? ' (headless)' : ''}`,
      terminal.cwd === workspace.root ? '' : shortPath(terminal.cwd),
    ]),
  ]);
  return formatTable(['NAME', 'STATE', 'WRITER', 'COMMAND', 'DIRECTORY'], rows);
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

function dayAndTime(iso: string): string {
  const date = new Date(iso);
  const day = [date.getFullYear(), date.getMonth() + 1, date.getDate()].map((part) =>
    String(part).padStart(2, '0'),
  );
  return `${day.join('-')} ${clockTime(iso)}`;
}

export function eventListing(events: JournalEvent[]): Promise<string> {
  return formatTable(
    null,
    events.map((event) => [
      dayAndTime(event.time),
      event.actor,
      event.action,
      event.terminal ?? '',
      event.outcome,
      eventDetail(event),
    ]),
  );
}

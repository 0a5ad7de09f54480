// The actions that apply to many rows. Each lists what it will affect, and asks once.
import { killTargetLabel } from '../../core/format/labels.js';
import { plural } from '../../core/format/text.js';
import { askToConfirm } from '../modes/confirm.js';
import { onHost } from './hosts.js';
import { targetOf } from './listings.js';
import { askAndWait, callAndWait, type CallEffect } from './calls.js';
import { type State, type Step, step, type TerminalSubject, withNotice } from './model.js';
import { selectedHost } from './rows.js';

export function killMarked(state: State, subjects: readonly TerminalSubject[]): Step {
  const calls = subjects.map((subject): CallEffect => ({
    kind: 'call',
    request: { name: 'kill', input: targetOf(subject), host: subject.workspace.host },
    subject: subject.terminal.address,
  }));
  return askToConfirm(state, {
    question: `Kill ${plural(subjects.length, 'marked terminal')}?`,
    listing: { title: 'Marked terminals', items: subjects.map(({ terminal }) => killTargetLabel(terminal)) },
    declined: 'Nothing was killed.',
    proceed: (confirmed) => step({ ...confirmed, marked: new Set(), watching: false }, ...calls),
  });
}

const where = (host: string | undefined) => (host === undefined ? '' : ` on ${host}`);

/** On the machine of the selected row. */
export function restoreAll(state: State): Step {
  const host = selectedHost(state);
  const request = { name: 'restore', input: { dryRun: true }, host } as const;
  return askAndWait(
    state,
    'Looking for workspaces to restore',
    request,
    (later, { workspaces, warnings }) => {
      if (workspaces.length === 0)
        return step(withNotice(later, [`There is nothing to restore${where(host)}.`, ...warnings].join(' ')));
      return askToConfirm(later, {
        question: `Restore ${plural(workspaces.length, 'workspace')}${where(host)}, and start their programs?`,
        listing: {
          title: 'Restore all',
          items: [...workspaces.map(({ name }) => onHost(host, name)), ...warnings],
        },
        declined: 'Nothing was restored.',
        proceed: (confirmed) =>
          callAndWait(confirmed, 'Restoring', { request: { ...request, input: {} }, subject: 'restore' }),
      });
    },
  );
}

/** On the machine of the selected row. Only what was listed is removed. */
export function prune(state: State): Step {
  const host = selectedHost(state);
  const request = { name: 'prune', input: { dryRun: true }, host } as const;
  return askAndWait(state, 'Looking for what has stopped', request, (later, { removed }) => {
    if (removed.length === 0) return step(withNotice(later, `There is nothing to prune${where(host)}.`));
    const items = removed.map(
      ({ kind, name }) => `${onHost(host, name)} (${kind === 'workspace' ? 'stopped' : 'exited'} ${kind})`,
    );
    const input = { confirmed: removed.map(({ name }) => name) };
    return askToConfirm(later, {
      question: `Remove ${plural(removed.length, 'item')}${where(host)} from the list? None of your files is deleted.`,
      listing: { title: 'Prune', items },
      declined: 'Nothing was removed.',
      proceed: (confirmed) =>
        callAndWait(confirmed, 'Pruning', { request: { ...request, input }, subject: 'prune' }),
    });
  });
}

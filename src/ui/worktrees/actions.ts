// The keys that act on a worktree.
import type { Result } from '../../core/operations/table.js';
import { askToConfirm } from '../modes/confirm.js';
import { askToLand } from '../modes/land.js';
import { openWorktreeForm } from '../modes/worktree.js';
import { onHost } from '../state/hosts.js';
import { targetOf } from '../state/listings.js';
import { askAndWait } from '../state/calls.js';
import { type State, type Step, step, withNotice } from '../state/model.js';
import { selected, selectedHost } from '../state/rows.js';
import { type Checkout, startJob } from './jobs.js';
import { type Discarded, discardedAgo } from './listing.js';
import { planParagraphs, reportCheck, reportDiscard, reportFix } from './reports.js';
import { selectedCheckout, selectedDiscarded } from './selection.js';

const onCheckout =
  (act: (state: State, checkout: Checkout) => Step) =>
  (state: State): Step => {
    const checkout = selectedCheckout(state);
    return checkout ? act(state, checkout) : step(state);
  };

function askToDiscard(state: State, checkout: Checkout): Step {
  const { name, root, host } = checkout;
  const input = { dir: root };
  return askAndWait(state, `Looking at ${name}`, { name: 'discard.plan', input, host }, (later, plan) =>
    askToConfirm(later, {
      question: `Discard ${name}?`,
      listing: {
        title: `Discard ${name}`,
        items: planParagraphs(plan),
      },
      declined: 'Nothing was discarded.',
      proceed: (confirmed) =>
        startJob(
          { ...confirmed, watching: false },
          checkout,
          'discarding',
          { name: 'discard', input },
          reportDiscard,
        ),
    }),
  );
}

function askToBringBack(state: State, discarded: Discarded, host: string | undefined): Step {
  const { branch, root, repository } = discarded;
  const checkout = { host, root, name: onHost(host, branch) };
  const call = { name: 'discard', input: { undo: branch, dir: repository } } as const;
  return askToConfirm(state, {
    question: `Bring back ${checkout.name}, ${discardedAgo(discarded, state.now)}?`,
    declined: 'Nothing was brought back.',
    proceed: (confirmed) => startJob(confirmed, checkout, 'restoring', call, reportDiscard),
  });
}

/** The selected discarded worktree, or else the latest one on the selected row's machine. */
function undiscard(state: State): Step {
  const [host, chosen] = [selectedHost(state), selectedDiscarded(state)];
  if (chosen) return askToBringBack(state, chosen, host);
  const request = { name: 'worktree.discarded', input: {}, host } as const;
  return askAndWait(state, 'Looking for discarded worktrees', request, (later, { discarded: [latest] }) =>
    latest ? askToBringBack(later, latest, host) : step(withNotice(later, 'No worktree has been discarded.')),
  );
}

/** A job runs in this process, so it would end with it. */
export function quitUnlessBusy(state: State): Step {
  const quit = (now: State) => step(now, { kind: 'quit' });
  const [job] = state.jobs.running;
  if (!job) return quit(state);
  return askToConfirm(state, {
    question: `Still ${job.verb} ${job.name}. Stop that, and quit?`,
    declined: `Still ${job.verb} ${job.name}.`,
    proceed: quit,
  });
}

export const worktreeActions = {
  worktree(state: State): Step {
    const subject = selected(state);
    return subject ? openWorktreeForm(state, subject.workspace) : step(state);
  },
  check: onCheckout((state, checkout) =>
    startJob(state, checkout, 'checking', { name: 'check', input: { dir: checkout.root } }, reportCheck),
  ),
  fix: onCheckout((state, { root, host, name }) => {
    // A selected agent is the one to ask, which matters if the worktree has several.
    const { workspace, terminal } = selected(state) ?? {};
    const to =
      workspace && terminal?.agent && terminal.status !== 'exited'
        ? targetOf({ workspace, terminal }).target
        : undefined;
    return step(state, {
      kind: 'call',
      request: { name: 'worktree.fix', input: { dir: root, to }, host },
      subject: name,
      done: (result) => (later) =>
        step(result ? reportFix(later, result as Result<'worktree.fix'>, host) : later),
    });
  }),
  land: onCheckout(askToLand),
  discard: onCheckout(askToDiscard),
  undiscard,
};

// Each action's footer label, and when it is unavailable. The default keys are in core/config/key-table.ts.
import type { ActionName } from '../../core/config/key-table.js';
import { PERSON, type Terminal } from '../../core/types.js';
import { selectedDiscarded, whyNoCheckout, whyNoWorktree, whyOccupied } from '../worktrees/selection.js';
import { nothingToDismiss } from './dismissing.js';
import { errorOfHost } from './hosts.js';
import { keyFor } from './keys.js';
import type { State } from './model.js';
import {
  markedTerminals,
  targetTerminal,
  rowsOf,
  selected,
  selectedApproval,
  selectedHost,
  selectedUndelivered,
  shownTerminal,
} from './rows.js';

type Reason = (state: State) => string | null;

interface ActionRules {
  /** Defaults to the action's name. */
  label?: string | ((state: State) => string);
  unavailable?: Reason;
}

const hostUnavailable: Reason = (state) => errorOfHost(state, selectedHost(state))?.text ?? null;

const nothingSelected: Reason = (state) =>
  hostUnavailable(state) ??
  (selected(state)
    ? null
    : `No workspace or terminal is selected. Press ${keyFor(state, 'open')} to open one.`);

const notRunning: Reason = (state) =>
  nothingSelected(state) ??
  (selected(state)?.workspace.running
    ? null
    : `This workspace has stopped. Press ${keyFor(state, 'attach')} to open it.`);

const nothingToShow: Reason = (state) =>
  notRunning(state) ?? (shownTerminal(state) ? null : 'This workspace has no terminal to show.');

export const noSingleTerminal: Reason = (state) =>
  notRunning(state) ??
  (targetTerminal(state) ? null : 'This workspace has several terminals. Move to one of them.');

export function whyUnwritable({ status, lease }: Terminal): 'exited' | 'held' | null {
  if (status === 'exited') return 'exited';
  return lease?.kind === 'agent' && (lease.state === 'live' || lease.state === 'handoff') ? 'held' : null;
}

const hasExited = (state: State, { address }: Terminal) =>
  `The program in ${address} has exited. Press ${keyFor(state, 'restart')} to restart it.`;

const cannotAnswer: Reason = (state) => {
  if (selectedApproval(state) ?? selectedUndelivered(state)) return null;
  const terminal = targetTerminal(state)?.terminal;
  if (!terminal || hostUnavailable(state)) return noSingleTerminal(state);
  const { address, lease, status } = terminal;
  const why = whyUnwritable(terminal);
  if (why === 'exited') return hasExited(state, terminal);
  if (why === 'held')
    return `${address} is held by ${lease?.holder}. Press ${keyFor(state, 'take')} to take it.`;
  return status === 'blocked'
    ? null
    : `${address} shows no dialog. Press ${keyFor(state, 'send')} to send text, or ${keyFor(state, 'attach')} to attach.`;
};

const cannotType: Reason = (state) => {
  const terminal = targetTerminal(state)?.terminal;
  if (!terminal || hostUnavailable(state)) return noSingleTerminal(state);
  if (terminal.headless) return `${terminal.address} is headless, so only its agent can type into it.`;
  return terminal.status === 'exited' ? hasExited(state, terminal) : null;
};

const isHeldByUser = (state: State) => targetTerminal(state)?.terminal.lease?.holder === PERSON;

const notHeldByUser: Reason = (state) =>
  noSingleTerminal(state) ??
  (isHeldByUser(state) ? null : `You do not hold it. Press ${keyFor(state, 'take')} to take it first.`);

const nothingToEnter: Reason = (state) =>
  state.view === 'terminals' && rowsOf(state).length === 0 && !state.filter && state.workspaces
    ? null
    : nothingSelected(state);

const rules: Partial<Record<ActionName, ActionRules>> = {
  attach: { unavailable: nothingToEnter },
  answer: {
    label: (state) => (selectedUndelivered(state) ? 'resend or remove' : 'answer'),
    unavailable: cannotAnswer,
  },
  take: { label: (state) => (isHeldByUser(state) ? 'give back' : 'take'), unavailable: noSingleTerminal },
  handoff: { label: 'hand off', unavailable: notHeldByUser },
  kill: {
    label: (state) => (markedTerminals(state).length > 0 ? 'kill marked' : 'kill'),
    unavailable: (state) => (markedTerminals(state).length > 0 ? null : nothingSelected(state)),
  },
  type: { unavailable: cannotType },
  nextTab: { label: 'tab' },
  palette: { label: 'commands' },
  dismiss: { unavailable: (state) => hostUnavailable(state) ?? nothingToDismiss(state) },
  rename: { unavailable: nothingSelected },
  prune: { unavailable: hostUnavailable },
  restoreAll: { unavailable: hostUnavailable },
  launch: { label: 'new', unavailable: notRunning },
  restart: {
    unavailable(state) {
      const terminal = targetTerminal(state)?.terminal;
      if (terminal?.check)
        return `Press ${keyFor(state, 'check')} to run the check again, which records its result.`;
      return (
        noSingleTerminal(state) ?? (terminal?.status === 'exited' ? null : 'This terminal is still running.')
      );
    },
  },
  worktree: {
    unavailable: (state) =>
      nothingSelected(state) ??
      // A package of a monorepo and a bare repository have no `git`, so the form finds out.
      (selected(state)?.workspace.root ? null : 'This session has no project folder.'),
  },
  diff: { unavailable: (state) => (selectedDiscarded(state) ? whyNoCheckout : nothingSelected)(state) },
  check: { unavailable: (state) => hostUnavailable(state) ?? whyNoCheckout(state) ?? whyOccupied(state) },
  fix: { label: 'ask to fix', unavailable: (state) => hostUnavailable(state) ?? whyNoCheckout(state) },
  land: { unavailable: (state) => hostUnavailable(state) ?? whyNoWorktree(state) ?? whyOccupied(state) },
  discard: { unavailable: (state) => hostUnavailable(state) ?? whyNoWorktree(state) },
  undiscard: { label: 'bring back', unavailable: hostUnavailable },
  mark: { unavailable: notRunning },
  watch: { label: (state) => (state.watching ? 'back' : 'watch'), unavailable: nothingToShow },
  enlarge: { label: (state) => (state.enlarged ? 'shrink' : 'enlarge') },
  scrollUp: { label: (state) => (state.history ? 'up' : 'scroll'), unavailable: nothingToShow },
  scrollDown: { label: 'down', unavailable: nothingToShow },
  copy: { unavailable: nothingToShow },
  last: { label: 'follow' },
};

export const whyUnavailable = (state: State, action: ActionName) =>
  rules[action]?.unavailable?.(state) ?? null;

export function labelOf(state: State, action: ActionName): string {
  const { label = action } = rules[action] ?? {};
  return typeof label === 'string' ? label : label(state);
}

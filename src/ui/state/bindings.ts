import { PERSON } from '../../core/shapes.js';
import type { actions } from './actions.js';
import { troubleOf } from './hosts.js';
import type { State, View } from './model.js';
import {
  aimedTerminal,
  markedTerminals,
  rowsOf,
  selected,
  selectedApproval,
  selectedHost,
  shownTerminal,
} from './rows.js';

type Reason = (state: State) => string | null;

export interface Binding {
  /** The first is the one that the footer shows. */
  keys: readonly string[];
  action: keyof typeof actions;
  help: string;
  /** Its word in the footer, and the views whose footer has it. */
  label?: string | ((state: State) => string);
  footerIn?: readonly View[];
  unavailable?: Reason;
}

const hostInTrouble: Reason = (state) => troubleOf(state, selectedHost(state))?.text ?? null;

const nothingSelected: Reason = (state) =>
  hostInTrouble(state) ??
  (selected(state) ? null : 'No workspace or terminal is selected. Press o to open one.');

const notRunning: Reason = (state) =>
  nothingSelected(state) ??
  (selected(state)?.workspace.running ? null : 'This workspace has stopped. Press enter to open it.');

const nothingToShow: Reason = (state) =>
  notRunning(state) ?? (shownTerminal(state) ? null : 'It has no terminal to show.');

const noSingleTerminal: Reason = (state) =>
  notRunning(state) ??
  (aimedTerminal(state) ? null : 'This workspace has several terminals. Move to one of them.');

const cannotWrite: Reason = (state) => {
  const terminal = aimedTerminal(state)?.terminal;
  if (!terminal || hostInTrouble(state)) return noSingleTerminal(state);
  if (terminal.status === 'exited') return `The program in ${terminal.address} has exited.`;
  const { lease } = terminal;
  const isAnothers = lease?.kind === 'agent' && (lease.state === 'live' || lease.state === 'handoff');
  return isAnothers ? `${terminal.address} is held by ${lease.holder}. Press t to take it.` : null;
};

const cannotSend: Reason = (state) => {
  if (markedTerminals(state).length > 0) return null;
  const terminal = aimedTerminal(state)?.terminal;
  return (
    cannotWrite(state) ??
    (terminal?.status === 'blocked' ? `${terminal.address} shows a dialog. Press a to answer it.` : null)
  );
};

const isMine = (state: State) => aimedTerminal(state)?.terminal.lease?.holder === PERSON;

const notMine: Reason = (state) =>
  noSingleTerminal(state) ?? (isMine(state) ? null : 'You do not hold it. Press t to take it first.');

const nothingToEnter: Reason = (state) =>
  state.view === 'terminals' && rowsOf(state).length === 0 && !state.filter && state.workspaces
    ? null
    : nothingSelected(state);

const ofTerminals: View[] = ['terminals', 'leases', 'inbox'];
const everywhere: View[] = [...ofTerminals, 'log'];

export const bindings: readonly Binding[] = [
  {
    keys: ['enter'],
    action: 'attach',
    help: 'attach, or reopen',
    label: 'attach',
    footerIn: ofTerminals,
    unavailable: nothingToEnter,
  },
  { keys: ['o'], action: 'open', help: 'open a directory', label: 'open', footerIn: ['terminals'] },
  {
    keys: ['s'],
    action: 'send',
    help: 'send text',
    label: 'send',
    footerIn: ofTerminals,
    unavailable: cannotSend,
  },
  {
    keys: ['a'],
    action: 'answer',
    help: 'answer a dialog or approval',
    label: 'answer',
    footerIn: ['inbox'],
    unavailable: (state) => (selectedApproval(state) ? null : cannotWrite(state)),
  },
  {
    keys: ['t'],
    action: 'take',
    help: 'take, or give back',
    label: (state) => (isMine(state) ? 'give back' : 'take'),
    footerIn: ofTerminals,
    unavailable: noSingleTerminal,
  },
  {
    keys: ['H'],
    action: 'handoff',
    help: 'hand your lease to an agent',
    label: 'hand off',
    footerIn: ['leases'],
    unavailable: notMine,
  },
  {
    keys: ['d'],
    action: 'kill',
    help: 'kill, after asking',
    label: 'kill',
    footerIn: ofTerminals,
    unavailable: nothingSelected,
  },
  {
    keys: ['tab'],
    action: 'next',
    help: 'next that needs you',
    label: 'next',
    footerIn: ['terminals', 'inbox'],
  },
  {
    keys: ['n'],
    action: 'launch',
    help: 'new terminal',
    label: 'new',
    footerIn: ['terminals'],
    unavailable: notRunning,
  },
  {
    keys: ['v'],
    action: 'watch',
    help: 'watch full-screen',
    label: (state) => (state.watching ? 'back' : 'watch'),
    footerIn: ofTerminals,
    unavailable: nothingToShow,
  },
  {
    keys: ['w'],
    action: 'worktree',
    help: 'new worktree',
    unavailable: (state) =>
      nothingSelected(state) ??
      (selected(state)?.workspace.git ? null : 'This workspace is not a git checkout.'),
  },
  { keys: ['space'], action: 'mark', help: 'mark, to send to many', unavailable: notRunning },
  { keys: ['/'], action: 'filter', help: 'filter', label: 'filter', footerIn: everywhere },
  { keys: ['j', 'down'], action: 'down', help: 'down' },
  { keys: ['k', 'up'], action: 'up', help: 'up' },
  { keys: ['ctrl+d', 'pagedown'], action: 'pageDown', help: 'half a page down' },
  { keys: ['ctrl+u', 'pageup'], action: 'pageUp', help: 'half a page up' },
  { keys: ['g', 'home'], action: 'first', help: 'first row' },
  { keys: ['G', 'end'], action: 'last', help: 'last row', label: 'follow', footerIn: ['log'] },
  { keys: ['h', 'left'], action: 'fold', help: 'fold' },
  { keys: ['l', 'right'], action: 'unfold', help: 'unfold' },
  { keys: ['1'], action: 'terminals', help: 'Terminals view' },
  { keys: ['2'], action: 'leases', help: 'Leases view' },
  { keys: ['3'], action: 'inbox', help: 'Inbox view' },
  { keys: ['4'], action: 'log', help: 'Log view' },
  { keys: ['esc'], action: 'back', help: 'back' },
  { keys: ['q', 'ctrl+c'], action: 'quit', help: 'quit; tmux goes on', label: 'quit', footerIn: everywhere },
  { keys: ['?'], action: 'help', help: 'help', label: 'help', footerIn: everywhere },
];

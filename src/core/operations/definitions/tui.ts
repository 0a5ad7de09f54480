// Operations that only the TUI needs.
import { listOf, name, text, toggle } from '../../config/validators.js';
import { freeText, operation, optional, required } from '../definition.js';
import { targetParameters } from './parameters.js';

const liveTyping = () => import('../handlers/live-typing.js');

export const tuiOperations = {
  keystrokes: operation({
    summary: 'Pass keys to a terminal as they are pressed, and return its screen',
    example: null,
    effect: 'change',
    callers: 'user',
    locksFirst: true,
    isRoutine: ({ continues }) => continues === true,
    parameters: {
      ...targetParameters,
      text: freeText(optional(null, text, 'text to paste before the keys')),
      keys: optional(null, listOf(name), 'the keys to press, by their names in tmux'),
      continues: optional(null, toggle, 'the journal already has the start of this typing'),
    },
    load: async () => (await liveTyping()).keystrokes,
  }),
  screen: operation({
    summary: "Capture a pane's screen and cursor",
    example: null,
    effect: 'read',
    callers: 'user',
    parameters: {
      paneId: required(null, name, "the pane's id"),
      instance: required(null, name, 'the tmux server instance that has the pane'),
    },
    load: async () => (await liveTyping()).screen,
  }),
  launchable: operation({
    summary: 'List the declared terminals, installed agents and profiles that a workspace can launch',
    example: null,
    effect: 'read',
    callers: 'user',
    parameters: targetParameters,
    load: async () => (await import('../handlers/launchable.js')).launchable,
  }),
  waitForChange: operation({
    summary: 'After a `watch` that found everything at rest, wait until another may find a change',
    example: null,
    effect: 'read',
    callers: 'user',
    parameters: { roots: optional(null, listOf(text), 'the checkouts whose branches are shown') },
    load: async () => (await import('../handlers/wait-for-change.js')).waitForChange,
  }),
  recent: operation({
    summary: 'List the tmux sessions by their last use',
    example: null,
    effect: 'read',
    callers: 'user',
    withoutStore: 'user',
    parameters: {},
    load: async () => (await import('../handlers/recent.js')).recent,
  }),
};

// After `worktree add`: the cursor goes to the agent, or waits on the setup until the agent has started.
import type { Result } from '../../core/operations/table.js';
import { focusOn } from '../state/focus.js';
import { onHost } from '../state/hosts.js';
import { keyOf } from '../state/listings.js';
import type { State } from '../state/model.js';
import { terminalAt } from '../state/rows.js';

type Added = Result<'worktree.add'>;

function rowAt(state: State, address: string): string | undefined {
  const subject = terminalAt(state, address);
  return subject && keyOf(subject);
}

export function reportAdded({ outcome, workspace, agents = [], warnings }: Added): string {
  const started = agents.map(
    ({ terminal, setup }) => `${terminal} ${setup ? 'starts after its setup' : 'is running'}.`,
  );
  return [...(started.length > 0 ? started : [`${workspace.name}: ${outcome}.`]), ...warnings].join(' ');
}

/** With several agents, the cursor goes to the first. */
export function focusAfterAdd(
  state: State,
  { workspace, agents: [first] = [] }: Added,
  host: string | undefined,
): { focus: string; awaited?: State['awaited'] } {
  const own = keyOf({ workspace: { ...workspace, host } });
  if (!first) return { focus: own };
  const address = onHost(host, first.terminal);
  const agent = rowAt(state, address);
  if (agent) return { focus: agent };
  const focus = rowAt(state, onHost(host, first.setup ?? '')) ?? own;
  return { focus, awaited: { address, from: [focus, own] } };
}

/** Once the user has moved the cursor, it stays where they put it. It never moves under an open box or question. */
export function followAwaitedAgent(state: State): State {
  const { awaited, view, cursors, mode, typing } = state;
  if (!awaited || mode.kind !== 'browse' || typing.held) return state;
  const done = { ...state, awaited: null };
  if (view !== 'terminals' || !awaited.from.includes(cursors.terminals.key ?? '')) return done;
  const agent = rowAt(state, awaited.address);
  return agent ? focusOn(done, agent) : state;
}

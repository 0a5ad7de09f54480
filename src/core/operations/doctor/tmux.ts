import type { Call } from '../../context.js';
import { plural } from '../../format/text.js';
import { takeSnapshot } from '../../tmux/snapshot.js';
import { inspectKey } from '../../tmux/takeover-key.js';
import { type Finding, ok, warning } from './finding.js';

export async function checkProgram({ tmux }: Call): Promise<Finding> {
  return ok(`${await tmux.checkedVersion()} at ${tmux.program}`);
}

export async function checkServer({ tmux }: Call): Promise<Finding> {
  const { panes } = await takeSnapshot(tmux);
  const sessions = new Set(panes.map(({ sessionId }) => sessionId));
  return ok(
    sessions.size > 0
      ? `${plural(sessions.size, 'session')} at ${tmux.socket.path}`
      : `none at ${tmux.socket.path}; lmx open starts one`,
  );
}

export async function checkTakeoverKey({ tmux, preferences }: Call): Promise<Finding> {
  const key = preferences().takeover_key;
  if (key === 'none') return ok('none, as you chose; take a terminal with lmx lease take');
  const { obstacle, isBound } = await inspectKey(tmux, key);
  if (!obstacle) return ok(`prefix ${key}${isBound ? '' : ', from the first lease on'}`);
  const [detail, remedy] = {
    taken: [`prefix ${key} is bound to something else`, 'Choose a free key: lmx config set takeover_key KEY'],
    unknown: [`tmux knows no key ${key}`, 'Choose another: lmx config set takeover_key KEY'],
    'no prefix': [
      'tmux has no prefix key',
      'Set one in your tmux config, or take terminals with lmx lease take.',
    ],
  }[obstacle] as [string, string];
  return warning(`${detail}, so no leased pane is locked against stray typing.`, remedy);
}

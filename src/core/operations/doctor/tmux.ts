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
  if (key === 'none') return ok('disabled; use lmx lease take to take over a terminal');
  const { obstacle, isBound } = await inspectKey(tmux, key);
  if (!obstacle) return ok(`prefix ${key}${isBound ? '' : ', bound when the first lease is acquired'}`);
  const [detail, remedy] = {
    taken: [
      `prefix ${key} is bound to something else`,
      'Choose a free key. Run: lmx config set takeover_key KEY',
    ],
    unknown: [
      `tmux does not recognise the key ${key}`,
      'Choose another key. Run: lmx config set takeover_key KEY',
    ],
    'no prefix': [
      'tmux has no prefix key',
      'Set one in your tmux config, or take over terminals with lmx lease take.',
    ],
  }[obstacle] as [string, string];
  return warning(`${detail}, so leased panes are not locked against accidental typing.`, remedy);
}

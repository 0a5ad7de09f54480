import type { Call } from '../../context.js';
import { plural } from '../../format/text.js';
import { MISMATCH_HINT } from '../../tmux/availability.js';
import { takeSnapshot } from '../../tmux/snapshot.js';
import { inspectKey } from '../../tmux/takeover-key.js';
import { versionDifference } from '../../tmux/windows.js';
import { missingHookPrograms } from '../../workspaces/hooks.js';
import { type Finding, ok, warning } from './finding.js';

export async function checkProgram({ tmux }: Call): Promise<Finding> {
  return ok(`${await tmux.checkedVersion()} at ${tmux.program}`);
}

export async function checkServer({ tmux }: Call): Promise<Finding> {
  const { panes } = await takeSnapshot(tmux);
  const difference = await versionDifference(tmux);
  if (difference) return warning(`${difference}, so attaching may fail.`, MISMATCH_HINT);
  const sessions = new Set(panes.map(({ sessionId }) => sessionId));
  return ok(
    sessions.size > 0
      ? `${plural(sessions.size, 'session')} at ${tmux.socket.path}`
      : `none at ${tmux.socket.path}; lmx open starts one`,
  );
}

export async function checkHooks({ tmux }: Call): Promise<Finding> {
  const { saving, expiry } = missingHookPrograms(await takeSnapshot(tmux));
  const programs = [...new Set([...saving, ...expiry])];
  if (programs.length === 0) return ok('none names a missing program');
  const effects = [
    ...(saving.length > 0 ? ['workspaces are not saved'] : []),
    ...(expiry.length > 0 ? ['leases do not expire on time'] : []),
  ];
  return warning(
    `tmux's hooks cannot find ${programs.join(' or ')}, so ${effects.join(' and ')}.`,
    'Any command that lists terminals repairs them. Run: lmx ls',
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

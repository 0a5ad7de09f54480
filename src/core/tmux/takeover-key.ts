import { listBindings, prefixBinding } from './bindings.js';
import { BORDER_HOOK } from './border.js';
import type { Tmux } from './gateway.js';
import { uninterrupted } from './guard.js';
import { toggleTakeover, unlock } from './lease-scripts.js';
import { option, stampOption } from './options.js';
import { savingHooks } from './saving.js';
import { takeSnapshot } from './snapshot.js';
import { type Command, script } from './syntax.js';

const isOurs = (binding: string) => binding.includes(stampOption.holder);

interface KeyStatus {
  /** The key that the server's pane borders currently show. */
  announced: string;
  isBound: boolean;
  obstacle: 'no prefix' | 'unknown' | 'taken' | null;
}

export async function inspectKey(tmux: Tmux, key: string | null): Promise<KeyStatus> {
  const { stdout, stderr } = await tmux.request(
    [['display', '-p', `#{${option.takeoverKey}}\n#{prefix}#{prefix2}`], ...(key ? listBindings(key) : [])],
    { repeatable: true },
  );
  const [announced = '', prefixes] = stdout.split('\n', 2);
  const binding = prefixBinding(stdout);
  const status = { announced, isBound: binding !== '' };
  if (prefixes === 'NoneNone') return { ...status, obstacle: 'no prefix' };
  if (stderr.includes('unknown key')) return { ...status, obstacle: 'unknown' };
  return { ...status, obstacle: binding && !isOurs(binding) ? 'taken' : null };
}

/** Binds `key` if it is free. If it is unavailable or null, removes our binding and unlocks every pane. */
export async function ensureTakeoverKey(tmux: Tmux, key: string | null): Promise<void> {
  const { announced, isBound, obstacle } = await inspectKey(tmux, key);
  if (key && !obstacle) {
    if (announced !== key || !isBound) await bind(tmux, key, announced);
  } else if (announced) {
    await removeKey(tmux, announced);
  }
}

async function unbindIfOurs(tmux: Tmux, key: string): Promise<Command[]> {
  if (!key) return [];
  const { stdout } = await tmux.request(listBindings(key), { repeatable: true });
  return isOurs(prefixBinding(stdout)) ? [['unbind', '-T', 'prefix', '--', key]] : [];
}

async function bind(tmux: Tmux, key: string, previous: string): Promise<void> {
  const note = 'Take this pane from its agent, or give it back';
  await tmux.run(
    [
      ...(await unbindIfOurs(tmux, previous)),
      ['bind', '-N', note, '-T', 'prefix', '--', key, script([toggleTakeover()])],
      ['set', '-s', '--', option.takeoverKey, key],
    ],
    { repeatable: true },
  );
}

async function removeKey(tmux: Tmux, key: string): Promise<void> {
  await tmux.run([['set', '-su', option.takeoverKey], ...(await unbindIfOurs(tmux, key))], {
    repeatable: true,
  });
  const { panes } = await takeSnapshot(tmux);
  for (const pane of panes.filter(({ locked }) => locked)) {
    await tmux.request(uninterrupted(pane.id, [unlock]), { repeatable: true });
  }
}

/** Removes our key binding, hooks and options from the server. */
export async function removeServerAdditions(tmux: Tmux): Promise<void> {
  await ensureTakeoverKey(tmux, null);
  await tmux.request(
    [
      ...[BORDER_HOOK, ...savingHooks].map((hook) => ['set-hook', '-gu', hook]),
      ['set', '-su', option.savePending],
      ['set', '-su', option.instance],
    ],
    { repeatable: true },
  );
}

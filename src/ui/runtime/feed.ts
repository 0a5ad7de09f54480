import { asFailure } from '../../core/errors.js';
import type { Authority } from '../../core/operations/authority.js';
import type { Message, State } from '../state/model.js';
import { aimAt, keyOf, shownTerminal } from '../state/rows.js';

const RECENT_EVENTS = 500;

export interface Loop {
  state(): State;
  dispatch(message: Message): void;
}

/** Runs `work` one at a time. A call during a run asks for one more, and settles after that one. */
function coalesced(work: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () =>
    (next ??= running.then(() => {
      next = undefined;
      return (running = work());
    }));
}

export function explain(error: unknown): string {
  const { message, hint } = asFailure(error);
  return `${message} ${hint}`;
}

/** Keeps the state in step with tmux and the journal. None of its functions rejects. */
export function createFeed(authority: Authority, loop: Loop) {
  const refreshPreview = coalesced(async () => {
    const subject = shownTerminal(loop.state());
    if (!subject) return;
    const key = keyOf(subject);
    const text = await authority
      .call('read', { ...aimAt(subject), ansi: true, wrapped: true, glance: !loop.state().watching })
      .then(
        (screen) => screen.text,
        (error: unknown) => asFailure(error).message,
      );
    const { preview } = loop.state();
    if (preview?.key !== key || preview.text !== text) loop.dispatch({ kind: 'previewed', key, text });
  });

  const refresh = coalesced(async () => {
    try {
      const { workspaces, approvals, bell } = await authority.call('watch', {});
      if (bell) process.stdout.write('\x07');
      const known = loop.state().events;
      const { events: added } = await authority.call('log', {
        after: known.at(-1)?.id,
        limit: RECENT_EVENTS,
        collect: false,
      });
      const events = added.length > 0 ? [...known, ...added].slice(-RECENT_EVENTS) : known;
      loop.dispatch({ kind: 'listed', workspaces, approvals, events, now: Date.now() });
    } catch (error) {
      loop.dispatch({ kind: 'outage', text: explain(error) });
    }
  });

  // One checkout at a time and apart from the list, which must never wait for git.
  const countChanges = coalesced(async () => {
    for (const { root, git, running } of loop.state().workspaces ?? []) {
      if (!root || !git || !running) continue;
      const { changes } = await authority.call('changes', { root }).catch(() => ({ changes: null }));
      if (changes !== loop.state().changes.get(root)) loop.dispatch({ kind: 'counted', root, changes });
    }
  });

  return { refresh, refreshPreview, countChanges };
}

export type Feed = ReturnType<typeof createFeed>;

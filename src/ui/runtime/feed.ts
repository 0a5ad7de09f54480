import { asFailure } from '../../core/errors.js';
import type { Authority } from '../../core/operations/authority.js';
import { explainError, explainWarning } from '../state/hints.js';
import { onHost } from '../state/hosts.js';
import { targetOf, keyOf } from '../state/listings.js';
import type { Message, State, Subject, TerminalSubject } from '../state/model.js';
import { selected, shownTerminal } from '../state/rows.js';

const RECENT_EVENTS = 500;
const HISTORY_LINES = 2000;
const SLOW_MS = 3000;
const MAX_BACK_OFF_MS = 30_000;
/** How often a quiet terminal's preview is refreshed. A screen can change without output, as on a resize. */
const QUIET_PREVIEW_MS = 30_000;
/** How often a checkout's changes are counted. git can cost more than the rest of a refresh together. */
const COUNT_EVERY_MS = { selected: 10_000, active: 15_000, quiet: 60_000 };

export interface Loop {
  state(): State;
  dispatch(message: Message): void;
}

/** Serialises `work`. All calls made during a run share one further run, and settle when it ends. */
function coalesced(work: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () =>
    (next ??= running.then(() => {
      next = undefined;
      return (running = work());
    }));
}

/** Polls one machine and updates the state, independently of other machines. Its functions never reject. */
export function createFeed(authority: Authority, loop: Loop, host?: string) {
  let failures = 0;
  let retryAt = 0;
  let previewedAt = 0;
  let recentlyActive = new Set<string>();
  const counts = new Map<string, { at: number; hadOutput: boolean }>();

  const capture = (subject: TerminalSubject, scrollback?: number) =>
    authority
      .call('read', {
        ...targetOf(subject),
        scrollback,
        ansi: true,
        wrapped: true,
        glance: !loop.state().watching,
      })
      .then(
        (screen) => screen.text,
        (error: unknown) => asFailure(error).message,
      );

  async function readHistory(subject: TerminalSubject): Promise<void> {
    loop.dispatch({ kind: 'history-read', key: keyOf(subject), text: await capture(subject, HISTORY_LINES) });
  }

  const refreshPreview = coalesced(async () => {
    const subject = shownTerminal(loop.state());
    if (!subject || subject.workspace.host !== host || failures > 0) return;
    const key = keyOf(subject);
    previewedAt = Date.now();
    const text = await capture(subject);
    const { preview } = loop.state();
    const isStillShown = keyOf(shownTerminal(loop.state()) ?? subject) === key;
    if (isStillShown && (preview?.key !== key || preview.text !== text))
      loop.dispatch({ kind: 'previewed', key, text });
  });

  async function recentEvents() {
    const known = loop.state().events;
    const { events } = await authority.call('log', {
      after: known.at(-1)?.id,
      limit: RECENT_EVENTS,
      collect: false,
    });
    return events.length > 0 ? [...known, ...events].slice(-RECENT_EVENTS) : known;
  }

  const refresh = coalesced(async () => {
    if (Date.now() < retryAt) return;
    const markSlow = () =>
      host !== undefined &&
      failures === 0 &&
      loop.dispatch({ kind: 'outage', host, label: 'slow', text: `${host} is slow to answer.` });
    const slow = setTimeout(markSlow, SLOW_MS);
    try {
      const { workspaces, approvals, bell, warnings, ...watched } = await authority.call('watch', {});
      recentlyActive = new Set(watched.stirring.map((address) => onHost(host, address)));
      if (bell) process.stdout.write('\x07');
      failures = 0;
      loop.dispatch({
        kind: 'listed',
        host,
        workspaces,
        approvals,
        undelivered: watched.undelivered,
        events: host ? undefined : await recentEvents(),
        now: Date.now(),
      });
      if (host === undefined && warnings.length > 0) {
        const text = warnings.map((warning) => explainWarning(loop.state(), warning)).join(' ');
        loop.dispatch({ kind: 'outage', label: 'degraded', text });
      }
    } catch (error) {
      if (host !== undefined) retryAt = Date.now() + Math.min(500 * 2 ** failures++, MAX_BACK_OFF_MS);
      loop.dispatch({ kind: 'outage', host, label: 'unreachable', text: explainError(loop.state(), error) });
    } finally {
      clearTimeout(slow);
    }
  });

  function isCountDue(workspace: Subject['workspace']): boolean {
    const key = keyOf({ workspace });
    const last = counts.get(key) ?? { at: 0, hadOutput: false };
    last.hadOutput ||= workspace.terminals.some(({ address }) => recentlyActive.has(address));
    const chosen = selected(loop.state());
    const isSelected = chosen !== undefined && keyOf({ workspace: chosen.workspace }) === key;
    const isDue =
      Date.now() - last.at >= COUNT_EVERY_MS[isSelected ? 'selected' : last.hadOutput ? 'active' : 'quiet'];
    if (isDue) counts.set(key, { at: Date.now(), hadOutput: false });
    return isDue;
  }

  // Runs for one checkout at a time, and separately from the listing, which must never wait for git.
  const countChanges = coalesced(async () => {
    for (const workspace of loop.state().workspaces ?? []) {
      const { root, git, running } = workspace;
      if (!root || !git || !running || workspace.host !== host || failures > 0 || !isCountDue(workspace))
        continue;
      const { changes } = await authority.call('changes', { root }).catch(() => ({ changes: null }));
      const key = keyOf({ workspace });
      if (changes !== loop.state().changes.get(key)) loop.dispatch({ kind: 'counted', key, changes });
    }
  });

  /** Refreshes the preview and the change counts, if the last listing shows that they may be stale. */
  function refreshDetails(): void {
    const address = shownTerminal(loop.state())?.terminal.address ?? '';
    if (recentlyActive.has(address) || Date.now() - previewedAt > QUIET_PREVIEW_MS) void refreshPreview();
    void countChanges();
  }

  return { authority, refresh, refreshPreview, refreshDetails, readHistory };
}

export type Feed = ReturnType<typeof createFeed>;

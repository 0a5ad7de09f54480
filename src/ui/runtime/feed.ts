import { asFailure } from '../../core/errors.js';
import type { Authority } from '../../core/operations/authority.js';
import { screenTab } from '../preview/screen.js';
import { hasAged } from '../state/clock.js';
import { explainError, explainWarning } from '../state/hints.js';
import { onHost } from '../state/hosts.js';
import { targetOf, keyOf } from '../state/listings.js';
import { type Message, type State, step, type TerminalSubject } from '../state/model.js';
import { previewOf } from '../state/preview.js';
import { listQueries, previewQueries } from '../state/query-plan.js';
import { shownTerminal } from '../state/rows.js';
import { createQueryLoader } from './query-loader.js';

const RECENT_EVENTS = 500;
const HISTORY_LINES = 2000;
const SLOW_MS = 3000;
const MAX_BACK_OFF_MS = 30_000;
/** How often a quiet terminal's preview is refreshed. A screen can change without output, as on a resize. */
const QUIET_PREVIEW_MS = 30_000;
/** Queries wait for the cursor to rest, so that a held key starts none. */
const SETTLE_MS = 60;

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

/** The terminal whose screen is needed. Reading it while watching also clears its done status. */
function screenOnShow(state: State): TerminalSubject | undefined {
  return state.watching || previewOf(state)?.tab === screenTab ? shownTerminal(state) : undefined;
}

/** Polls one machine and updates the state, independently of other machines. Its functions never reject. */
export function createFeed(authority: Authority, loop: Loop & { isSuspended(): boolean }, host?: string) {
  let failures = 0;
  let retryAt = 0;
  let previewedAt = 0;
  let recentlyActive = new Set<string>();
  let previewedKey: string | undefined;
  let isWaitingForChange = false;
  let isAtRest = false;
  let settling: NodeJS.Timeout | undefined;
  const outputAt = new Map<string, number>();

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
    const subject = screenOnShow(loop.state());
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
    isAtRest = false;
    try {
      const { workspaces, approvals, bell, warnings, ...watched } = await authority.call('watch', {});
      recentlyActive = new Set(watched.stirring.map((address) => onHost(host, address)));
      for (const address of recentlyActive) outputAt.set(address, Date.now());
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
      // A host is always polled, because only a poll shows that it still answers.
      isAtRest = host === undefined && watched.atRest;
    } catch (error) {
      if (host !== undefined) retryAt = Date.now() + Math.min(500 * 2 ** failures++, MAX_BACK_OFF_MS);
      loop.dispatch({ kind: 'outage', host, label: 'unreachable', text: explainError(loop.state(), error) });
    } finally {
      clearTimeout(slow);
    }
  });

  // The list and the preview load separately, and apart from the listing, so that none waits for another.
  const loaders = [previewQueries, listQueries].map((queriesOf) =>
    coalesced(
      createQueryLoader({
        ...loop,
        authority,
        outputAt,
        wanted: () => (failures > 0 ? [] : queriesOf(loop.state()).filter((one) => one.host === host)),
      }),
    ),
  );
  const loadQueries = () => loaders.forEach((load) => void load());

  /** Loads again whatever is on screen, if the last listing shows that it may be stale. */
  function refreshDetails(): void {
    const address = shownTerminal(loop.state())?.terminal.address ?? '';
    if (recentlyActive.has(address) || Date.now() - previewedAt > QUIET_PREVIEW_MS) void refreshPreview();
    loadQueries();
  }

  async function waitForChange(): Promise<void> {
    const shown = (loop.state().workspaces ?? []).filter((one) => one.host === host);
    const roots = shown.flatMap(({ root, git }) => (git && root) ?? []);
    isWaitingForChange = true;
    const { sampled } = await authority.call('waitForChange', { roots }).catch(() => ({ sampled: false }));
    isWaitingForChange = isAtRest = false;
    if (sampled) await poll();
  }

  /** Called on a timer. While everything is at rest, the listing waits for a change instead. */
  async function poll(): Promise<void> {
    const now = Date.now();
    if (!isAtRest) await refresh();
    else if (hasAged(loop.state(), now))
      loop.dispatch({ kind: 'update', update: (state) => step({ ...state, now }) });
    if (isAtRest && !isWaitingForChange) void waitForChange();
    if (!loop.isSuspended()) refreshDetails();
  }

  /** Loads what a frame has brought into view. It comes after drawing, because spawning tmux takes longer. */
  function afterFrame(): void {
    const subject = screenOnShow(loop.state());
    const key = subject && keyOf(subject);
    if (key !== previewedKey) void refreshPreview();
    previewedKey = key;
    settling = settling?.refresh() ?? setTimeout(loadQueries, SETTLE_MS).unref();
  }

  return { authority, poll, refresh, refreshPreview, refreshDetails, afterFrame, readHistory };
}

export type Feed = ReturnType<typeof createFeed>;

import { constants } from 'node:os';
import type { Authority } from '../core/operations/authority.js';
import { CallOrder } from '../core/operations/order.js';
import { currentDirectory, pathsFrom } from '../core/system/environment.js';
import { pause, pollFor } from '../core/system/waiting.js';
import { perform, type Runtime } from './runtime/effects.js';
import { createFeed, type Feed } from './runtime/feed.js';
import { keepHeapSmallWhileIdle } from './runtime/heap.js';
import { onKeys } from './runtime/keyboard.js';
import { startRefreshTimer } from './runtime/refresh-timer.js';
import type { Screen } from './runtime/screen.js';
import { displayWithColours } from './state/display.js';
import { drawableAt } from './state/input.js';
import { readBindings } from './state/keys.js';
import { initialState, type Message, type Size } from './state/model.js';
import { openSwitcher } from './state/popup.js';
import { reduce } from './state/reducer.js';

/** How long the first frame waits for the first listing. */
const FIRST_LISTING_TIMEOUT_MS = 500;
const LAST_JOB_TIMEOUT_MS = 60_000;
const exitSignals = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

const terminalSize = (): Size => ({ columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 });

async function loadScreen(onCrash: (error: unknown) => void, hasMouse: boolean): Promise<Screen> {
  // Loading React and Ink blocks the event loop, so yield first to let the tmux query start.
  await new Promise(setImmediate);
  // If CI is set when they load, Ink and its colour library assume that the output is not interactive.
  const { CI, CONTINUOUS_INTEGRATION } = process.env;
  delete process.env.CI;
  delete process.env.CONTINUOUS_INTEGRATION;
  const { Screen } = await import('./runtime/screen.js');
  Object.assign(process.env, CI && { CI }, CONTINUOUS_INTEGRATION && { CONTINUOUS_INTEGRATION });
  return new Screen(onCrash, hasMouse);
}

/** Runs the TUI until the user quits, and returns the exit status. The terminal is always restored. */
export async function showTui(
  authority: Authority,
  hosts: ReadonlyMap<string, Authority>,
  { popup, onFirstFrame }: { popup: boolean; onFirstFrame(): void },
): Promise<number> {
  // Use the defaults if the preferences cannot be read. The first listing reports that error.
  const { keys, mouse, colors } = await authority.call('config.ls', {}).then(
    ({ preferences }) => preferences,
    () => ({ keys: {}, mouse: true, colors: '' }),
  );
  const stopping = new AbortController();
  let end: (status: number) => void = () => undefined;
  let crash: (error: unknown) => void = () => undefined;
  const ended = new Promise<number>((resolve, reject) => ([end, crash] = [resolve, reject]));

  let screen: Screen | undefined;
  const home = pathsFrom(process.env).home;
  let state = initialState(
    {
      size: terminalSize(),
      cwd: currentDirectory(process.env),
      home,
      now: Date.now(),
    },
    [...hosts.keys()],
  );
  state = { ...state, ...readBindings(keys), popup, display: displayWithColours(colors) };
  if (popup)
    state = openSwitcher({ ...state, recent: await authority.call('recent', {}).catch(() => state.recent) });
  let isSuspended = false;
  let frame: NodeJS.Immediate | undefined;

  function showFrame() {
    frame = undefined;
    if (!screen) return;
    const earlyBy = drawableAt(state) - performance.now();
    if (earlyBy > 0) return void setTimeout(showFrame, earlyBy);
    screen.draw(state);
    if (!isSuspended) for (const feed of feeds) feed.afterFrame();
  }
  function dispatch(message: Message, at = performance.now()) {
    const next = reduce(state, message, at);
    state = next.state;
    // One frame for all the keys that arrived together.
    frame ??= setImmediate(showFrame);
    for (const effect of next.effects) perform(runtime, effect).catch(crash);
  }
  const loop = { state: () => state, dispatch, isSuspended: () => isSuspended };
  const local = createFeed(authority, loop);
  const remote = new Map([...hosts].map(([host, one]) => [host, createFeed(one, loop, host)]));
  const feeds = [local, ...remote.values()];
  const resize = () => loop.dispatch({ kind: 'resized', size: terminalSize() });
  const runtime: Runtime = {
    ...loop,
    feedOf(host) {
      const feed = host === undefined ? local : remote.get(host);
      // Never fall back to the local machine.
      if (!feed) throw new Error(`There is no host ${host}.`);
      return feed;
    },
    order: new CallOrder(),
    signal: stopping.signal,
    quit: () => end(0),
    async suspended(work) {
      isSuspended = true;
      screen?.leave();
      try {
        return await work();
      } finally {
        isSuspended = false;
        if (!stopping.signal.aborted) screen?.enter();
        // No resize is reported while another program has the terminal.
        process.emit('SIGWINCH');
        resize();
      }
    },
  };

  process.on('exit', () => screen?.leave());
  process.on('uncaughtException', crash);
  for (const signal of exitSignals)
    process.on(signal, () => {
      // Ctrl-C belongs to the program that has the terminal, such as an editor that waits for a window to close.
      if (!(isSuspended && signal === 'SIGINT')) end(128 + constants.signals[signal]);
    });
  process.stdin.on('end', () => end(0));
  process.stdout.on('resize', resize);
  // Refreshing continues while the user is attached, so that notifications still arrive.
  const refresh = (feed: Feed) => void feed.poll();
  const refreshTimer = startRefreshTimer(
    () => feeds.forEach(refresh),
    () => state.watching && !isSuspended,
  );

  try {
    [, screen] = await Promise.all([
      Promise.race([local.refresh(), pause(FIRST_LISTING_TIMEOUT_MS)]),
      loadScreen(crash, mouse),
    ]);
    screen.enter();
    showFrame();
    remote.forEach(refresh);
    local.refreshDetails();
    onFirstFrame();
    const noteKey = keepHeapSmallWhileIdle();
    // Keys that arrive together get the same timestamp, however long each takes to handle.
    let arrivedAt = 0;
    process.stdin.on('data', () => (arrivedAt = performance.now()));
    const receive = (message: Message) => {
      noteKey();
      refreshTimer.noteKey();
      if (!isSuspended) dispatch(message, arrivedAt);
    };
    onKeys(
      process.stdin,
      (key) => receive({ kind: 'key', key }),
      (report) => receive({ kind: 'mouse', mouse: report }),
    );
    return await ended;
  } finally {
    refreshTimer.stop();
    stopping.abort();
    screen?.leave();
    screen = undefined;
    // A landing or a discard may have closed our own terminal, and still has to remove its worktree.
    await pollFor(() => state.jobs.running.length === 0, { timeoutMs: LAST_JOB_TIMEOUT_MS });
  }
}

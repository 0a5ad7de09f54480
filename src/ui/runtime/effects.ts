import { isFailure } from '../../core/errors.js';
import type { CallOrder } from '../../core/operations/order.js';
import type { Input, Result } from '../../core/operations/table.js';
import type { TrustRequest } from '../../core/types.js';
import { explainError } from '../state/hints.js';
import { onHost } from '../state/hosts.js';
import { keyOf } from '../state/listings.js';
import type { CallEffect } from '../state/calls.js';
import type { Effect, Message, Notice, Subject } from '../state/model.js';
import { terminalAt } from '../state/rows.js';
import { focusAfterAdd } from '../worktrees/started.js';
import { exchangeWithDialog } from './answering.js';
import { copy } from './clipboard.js';
import { completePath } from './completion.js';
import { runEditor } from './editor.js';
import type { Feed, Loop } from './feed.js';
import { liveTyping } from './live-typing.js';
import { successNotice } from './reports.js';
import { runSearch } from './search.js';

export interface Runtime extends Loop {
  /** `host` is undefined for the local machine. */
  feedOf(host: string | undefined): Feed;
  order: CallOrder;
  signal: AbortSignal;
  /** Suspends the TUI while another program uses the terminal. */
  suspended<T>(work: () => Promise<T>): Promise<T>;
  quit(): void;
}

/** The key of the row that the call created or opened, if any. */
function focusFor({ state }: Runtime, result: object, host: string | undefined): string | undefined {
  const made = result as Partial<Subject>;
  if (made.workspace) return keyOf({ workspace: { ...made.workspace, host } });
  const subject = terminalAt(state(), onHost(host, made.terminal?.address ?? ''));
  return subject && keyOf(subject);
}

async function call(
  runtime: Runtime,
  { request, subject: named, first, progress, done }: Omit<CallEffect, 'kind'>,
): Promise<void> {
  // A terminal's address already includes its host, but a workspace's name does not.
  const subject = named.startsWith(onHost(request.host, '')) ? named : onHost(request.host, named);
  const feed = runtime.feedOf(request.host);
  let result: object | undefined;
  let notice: Notice | null;
  let untrusted: TrustRequest | undefined;
  try {
    // Two quick sends to one terminal must arrive in the order they were typed.
    result = await runtime.order.run(subject, 'serial', async () => {
      if (first) await feed.authority.call(first.name, first.input);
      const onProgress = (text: string) =>
        progress && runtime.dispatch({ kind: 'update', update: progress(text) });
      return feed.authority.call(request.name, request.input, { signal: runtime.signal, onProgress });
    });
    notice = successNotice(runtime.state(), request.name, result, subject);
  } catch (error) {
    notice = { tone: 'error', text: explainError(runtime.state(), error, request.name) };
    if (isFailure(error, 'config_untrusted') && error.details.digest)
      untrusted = error.details as TrustRequest;
  }
  if (result ?? request.host === undefined) await feed.refresh();
  runtime.dispatch({
    kind: 'finished',
    request,
    notice,
    untrusted,
    opened: (result as Partial<Subject> | undefined)?.workspace,
    focus: result && focusFor(runtime, result, request.host),
    ...(result &&
      request.name === 'worktree.add' &&
      focusAfterAdd(runtime.state(), result as Result<'worktree.add'>, request.host)),
  });
  if (done) runtime.dispatch({ kind: 'update', update: done(result) });
  void feed.refreshPreview();
}

async function attach(runtime: Runtime, input: Input<'attach'>, host: string | undefined): Promise<void> {
  await runtime.suspended(() =>
    call(runtime, { request: { name: 'attach', input, host }, subject: input.target }),
  );
}

function dispatchLater({ dispatch }: Runtime, message: Message, ms: number): void {
  // setImmediate lets a key that is already waiting on stdin be read first.
  setTimeout(() => setImmediate(() => dispatch(message)), ms);
}

export async function perform(runtime: Runtime, effect: Effect): Promise<void> {
  switch (effect.kind) {
    case 'call':
      return call(runtime, effect);
    case 'query': {
      const { name, input, host } = effect.request;
      const outcome = await runtime
        .feedOf(host)
        .authority.call(name, input, { signal: runtime.signal })
        .then(
          (result) => ({ result }),
          (error: unknown) => ({ error: explainError(runtime.state(), error, name) }),
        );
      return runtime.dispatch({ kind: 'update', update: effect.done(outcome) });
    }
    case 'search':
      return runSearch(runtime, (host) => runtime.feedOf(host).authority, effect);
    case 'edit-text':
    case 'edit-file':
      return runtime.dispatch(await runtime.suspended(() => runEditor(effect)));
    case 'attach':
      return attach(runtime, effect.input, effect.host);
    case 'keystroke':
    case 'watch-typing': {
      const { subject } = effect;
      const typing = liveTyping(runtime, runtime.feedOf(subject.workspace.host).authority, subject);
      return effect.kind === 'keystroke' ? typing.send(effect.stroke) : typing.watch();
    }
    case 'delay':
      return dispatchLater(runtime, { kind: 'update', update: effect.update }, effect.ms);
    case 'hold':
      return dispatchLater(runtime, { kind: 'hold-ended', key: effect.key }, effect.ms);
    case 'read-dialog':
    case 'answer': {
      const feed = runtime.feedOf(effect.subject.workspace.host);
      runtime.dispatch(await exchangeWithDialog(feed.authority, effect, runtime.state()));
      if (effect.kind === 'answer') await Promise.all([feed.refresh(), feed.refreshPreview()]);
      return;
    }
    case 'read-history':
      return runtime.feedOf(effect.subject.workspace.host).readHistory(effect.subject);
    case 'copy': {
      const notice = await copy(
        runtime.feedOf(undefined).authority,
        effect.text,
        effect.from,
        runtime.state(),
      );
      return runtime.dispatch({ kind: 'noticed', notice });
    }
    case 'list-directories': {
      const { authority } = runtime.feedOf(undefined);
      const [{ recent, frequent }, { projects }] = await Promise.all([
        authority.call('directories', {}).catch(() => ({ recent: [], frequent: [] })),
        authority.call('projects', {}).catch(() => ({ projects: [] })),
      ]);
      return runtime.dispatch({ kind: 'directories', directories: [...recent, ...frequent], projects });
    }
    case 'complete-path':
      return runtime.dispatch({ kind: 'completed', ...completePath(effect.text, runtime.state()) });
    case 'quit':
      return runtime.quit();
  }
}

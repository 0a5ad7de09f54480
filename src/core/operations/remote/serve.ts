import { userFile } from '../../config/schema.js';
import { readYaml } from '../../config/yaml-reader.js';
import type { Context } from '../../context.js';
import { asFailure, LeasemuxError } from '../../errors.js';
import { limits } from '../../limits.js';
import { PERSON } from '../../types.js';
import { boundedLines } from '../../system/lines.js';
import { checkAgentName } from '../actor.js';
import { type AuthorityOptions, createContext, tooManyOperations } from '../authority.js';
import { type CallOptions, invoke } from '../invoke.js';
import { operationNamed } from '../table.js';
import {
  HEARTBEAT_MS,
  encode,
  fromCaller,
  type FromCaller,
  type FromHost,
  idAtStart,
  messageTooLarge,
  PROTOCOL,
  type Request,
} from './protocol.js';

const malformed = () =>
  new LeasemuxError('bad_input', 'The call is malformed, or its id is in use.', 'Call this with lmx --host.');

/** Runs the operations of a caller on another machine, as its own local callers' are run. */
export async function serve(
  options: AuthorityOptions & { version: string },
  input: AsyncIterable<Buffer>,
  write: (text: string) => void,
): Promise<void> {
  const say = (message: FromHost) => write(encode(message));
  const contexts = new Map<string | undefined, Context>();
  const running = new Map<number, { name: string; cancellation: AbortController; done: Promise<unknown> }>();

  async function perform(
    { name, input: given, actor, socket = options.socket, operationId, limits: imposed }: Request,
    callOptions: CallOptions,
  ) {
    if (running.size >= limits.pendingOperations) throw tooManyOperations();
    const context = contexts.get(socket) ?? createContext({ ...options, socket });
    contexts.set(socket, context);
    const callersCeiling = imposed && {
      names: imposed.names,
      profiles: (await readYaml("the caller's leasemux.yaml", imposed.file, userFile)).profiles,
    };
    return invoke(
      { ...context, callersCeiling },
      actor === PERSON ? actor : checkAgentName(actor),
      name,
      given,
      { ...callOptions, operationId },
    );
  }

  function hear(message: FromCaller | null): void {
    if (!message) return;
    if ('cancel' in message) return running.get(message.cancel)?.cancellation.abort();
    const { id, request } = message;
    // A second call under one id would escape the count of those that run.
    if (!request || running.has(id)) return say({ id, error: malformed().toJSON() });
    const cancellation = new AbortController();
    const done = perform(request, {
      signal: cancellation.signal,
      onProgress: (progress) => say({ id, progress }),
    })
      .then(
        (result) => say({ id, result }),
        (error: unknown) => say({ id, error: asFailure(error).toJSON() }),
      )
      .finally(() => running.delete(id));
    running.set(id, { name: request.name, cancellation, done });
  }

  say({ hello: { protocol: PROTOCOL, version: options.version } });
  const beat = setInterval(() => say({ beat: true }), HEARTBEAT_MS);
  for await (const line of boundedLines(input, limits.messageBytes)) {
    if (typeof line === 'string') {
      hear(fromCaller(line));
    } else {
      const id = idAtStart(line.start);
      if (id !== undefined) say({ id, error: messageTooLarge().toJSON() });
    }
  }

  clearInterval(beat);
  for (const { name, cancellation } of running.values())
    if (operationNamed(name)?.endsWithCaller) cancellation.abort();
  await Promise.all([...running.values()].map(({ done }) => done));
  for (const { store } of contexts.values()) store.close();
}

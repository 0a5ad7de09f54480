import { userFile } from '../../config/schema.js';
import { readYaml } from '../../config/yaml-reader.js';
import type { Context } from '../../context.js';
import { asFailure, LeasemuxError } from '../../errors.js';
import { limits } from '../../limits.js';
import { boundedLines } from '../../system/lines.js';
import { PERSON } from '../../types.js';
import { checkAgentName } from '../actor.js';
import { type AuthorityOptions, createContext, tooManyOperations } from '../authority.js';
import type { CallOptions } from '../definition.js';
import { invoke } from '../invoke.js';
import { operationNamed } from '../table.js';
import {
  HEARTBEAT_MS,
  encode,
  parseCallerMessage,
  type CallerMessage,
  type HostMessage,
  idAtStart,
  messageTooLarge,
  PROTOCOL,
  type Request,
} from './protocol.js';

const malformed = () =>
  new LeasemuxError(
    'bad_input',
    'The call is malformed, or its id is in use.',
    'Use --host to connect to lmx serve.',
  );

/** Runs a remote caller's operations, with the same checks as for local callers. */
export async function serve(
  options: AuthorityOptions & { version: string },
  input: AsyncIterable<Buffer>,
  write: (text: string) => void,
): Promise<void> {
  const send = (message: HostMessage) => write(encode(message));
  const contexts = new Map<string | undefined, Context>();
  const running = new Map<number, { name: string; cancellation: AbortController; done: Promise<unknown> }>();

  async function perform(
    { name, input: given, actor, socket = options.socket, operationId, limits: ceiling }: Request,
    callOptions: CallOptions,
  ) {
    if (running.size >= limits.pendingOperations) throw tooManyOperations();
    const context = contexts.get(socket) ?? createContext({ ...options, socket });
    contexts.set(socket, context);
    const callersCeiling = ceiling && {
      names: ceiling.names,
      profiles: (await readYaml("the caller's leasemux.yaml", ceiling.file, userFile)).profiles,
    };
    return invoke(
      { ...context, callersCeiling },
      actor === PERSON ? actor : checkAgentName(actor),
      name,
      given,
      { ...callOptions, operationId },
    );
  }

  function onMessage(message: CallerMessage | null): void {
    if (!message) return;
    if ('cancel' in message) return running.get(message.cancel)?.cancellation.abort();
    const { id, request } = message;
    // A second call with the same id would not be counted towards the limit on pending operations.
    if (!request || running.has(id)) return send({ id, error: malformed().toJSON() });
    const cancellation = new AbortController();
    const done = perform(request, {
      signal: cancellation.signal,
      onProgress: (progress) => send({ id, progress }),
      onPartial: (partial) => send({ id, partial }),
    })
      .then(
        (result) => send({ id, result }),
        (error: unknown) => send({ id, error: asFailure(error).toJSON() }),
      )
      .finally(() => running.delete(id));
    running.set(id, { name: request.name, cancellation, done });
  }

  send({ hello: { protocol: PROTOCOL, version: options.version } });
  const heartbeat = setInterval(() => send({ beat: true }), HEARTBEAT_MS);
  for await (const line of boundedLines(input, limits.messageBytes)) {
    if (typeof line === 'string') {
      onMessage(parseCallerMessage(line));
    } else {
      const id = idAtStart(line.start);
      if (id !== undefined) send({ id, error: messageTooLarge().toJSON() });
    }
  }

  clearInterval(heartbeat);
  for (const { name, cancellation } of running.values())
    if (operationNamed(name)?.endsWithCaller) cancellation.abort();
  await Promise.all([...running.values()].map(({ done }) => done));
  for (const { store } of contexts.values()) store.close();
}

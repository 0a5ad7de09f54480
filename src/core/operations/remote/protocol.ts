// Lines of JSON on stdio. Each starts with a mark, so that whatever an rc file prints is passed over.
import { type ErrorJson, exitStatuses, LeasemuxError } from '../../errors.js';

/** Rises only when an older lmx could no longer understand a newer one. */
export const PROTOCOL = 1;
export const HEARTBEAT_MS = 2000;

const MARK = '\x1elmx ';

export interface Request {
  name: string;
  input: unknown;
  actor: string;
  socket?: string;
  operationId?: string;
  /** The calling agent's ceiling: profile names, and the caller's own file that defines them. */
  limits?: { names: string[]; file: string };
}

/** The request is null if it does not have a request's shape. */
export type FromCaller = { id: number; request: Request | null } | { cancel: number };

export type FromHost =
  | { hello: { protocol: number; version: string } }
  | { beat: true }
  | { id: number; progress: string }
  | { id: number; result: object }
  | { id: number; error: ErrorJson };

// Newer versions of Node's readline end a line at these too.
const escaped = (separator: string) => `\\u${separator.charCodeAt(0).toString(16)}`;

export const encode = (message: FromCaller | FromHost) =>
  `${MARK}${JSON.stringify(message).replace(/[\u2028\u2029]/g, escaped)}\n`;

export const messageTooLarge = () =>
  new LeasemuxError(
    'too_large',
    'The call is over the limit of 32 MiB for one message.',
    'One send takes at most 8 MiB of text. Put it in a file, or send it in parts.',
  );

type Fields = Record<string, unknown>;

const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
const isText = (value: unknown): value is string => typeof value === 'string';

function decode(line: string): Fields {
  if (!line.includes(MARK)) return {};
  try {
    const message: unknown = JSON.parse(line.slice(line.lastIndexOf(MARK) + MARK.length));
    return isObject(message) ? message : {};
  } catch {
    // A line that a lost connection has cut short.
    return {};
  }
}

/** The id of a call, from the start of its line alone. */
export function idAtStart(start: string): number | undefined {
  const id = new RegExp(`${MARK}\\{"id": ?(\\d{1,15}),`).exec(start)?.[1];
  return id === undefined ? undefined : Number(id);
}

function isRequest(value: unknown): value is Request {
  if (!isObject(value)) return false;
  const { name, actor, socket = '', operationId = '', limits = { names: [], file: '' } } = value;
  return (
    [name, actor, socket, operationId].every(isText) &&
    isObject(limits) &&
    isText(limits.file) &&
    Array.isArray(limits.names) &&
    limits.names.every(isText)
  );
}

/** Null for a line that is none of ours, or of a kind that a newer lmx has added. */
export function fromCaller(line: string): FromCaller | null {
  const { id, request, cancel } = decode(line);
  if (typeof cancel === 'number') return { cancel };
  return typeof id === 'number' ? { id, request: isRequest(request) ? request : null } : null;
}

function errorFrom(error: unknown): ErrorJson {
  const { code, message, hint, ...details } = isObject(error) ? error : ({} as Fields);
  if (!isText(code) || !isText(message) || !isText(hint))
    return {
      code: 'outcome_unknown',
      message: "The host's answer makes no sense.",
      hint: 'Check the lmx there.',
    };
  // A newer lmx may have codes for which we have no exit status.
  return Object.hasOwn(exitStatuses, code)
    ? { ...details, code: code as ErrorJson['code'], message, hint }
    : { ...details, code: 'internal', hostCode: code, message, hint };
}

export function fromHost(line: string): FromHost | null {
  const { hello, beat, id, progress, result, error } = decode(line);
  if (isObject(hello) && typeof hello.protocol === 'number')
    return {
      hello: { protocol: hello.protocol, version: isText(hello.version) ? hello.version : 'unknown' },
    };
  if (beat) return { beat: true };
  if (typeof id !== 'number') return null;
  if (isText(progress)) return { id, progress };
  if (isObject(result)) return { id, result };
  return result === undefined && error === undefined ? null : { id, error: errorFrom(error) };
}

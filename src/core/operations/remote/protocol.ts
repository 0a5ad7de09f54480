// The protocol is JSON lines on stdio. Each line has a prefix, so that output from shell startup
// files is ignored.
import { type ErrorJson, exitStatuses, LeasemuxError } from '../../errors.js';
import { formatBytes, limits } from '../../limits.js';

/** Increment only for a change that an older lmx cannot understand. */
export const PROTOCOL = 1;
export const HEARTBEAT_MS = 2000;

const PREFIX = '\x1elmx ';

export interface Request {
  name: string;
  input: unknown;
  actor: string;
  socket?: string;
  operationId?: string;
  /**
   * The profiles that restrict the calling agent, and the text of the configuration file that defines them.
   */
  limits?: { names: string[]; file: string };
}

/** `request` is null if it is malformed. */
export type CallerMessage = { id: number; request: Request | null } | { cancel: number };

export type HostMessage =
  | { hello: { protocol: number; version: string } }
  | { beat: true }
  | { id: number; progress: string }
  | { id: number; partial: object }
  | { id: number; result: object }
  | { id: number; error: ErrorJson };

// Newer versions of Node's readline also treat U+2028 and U+2029 as line endings.
const escaped = (separator: string) => `\\u${separator.charCodeAt(0).toString(16)}`;

export const encode = (message: CallerMessage | HostMessage) =>
  `${PREFIX}${JSON.stringify(message).replace(/[\u2028\u2029]/g, escaped)}\n`;

export const messageTooLarge = () =>
  new LeasemuxError(
    'too_large',
    `The call is over the limit of ${formatBytes(limits.messageBytes)} for one message.`,
    `One send takes at most ${formatBytes(limits.sendBytes)} of text. Put it in a file, or send it in parts.`,
  );

type Fields = Record<string, unknown>;

const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
const isString = (value: unknown): value is string => typeof value === 'string';

function decode(line: string): Fields {
  if (!line.includes(PREFIX)) return {};
  try {
    const message: unknown = JSON.parse(line.slice(line.lastIndexOf(PREFIX) + PREFIX.length));
    return isObject(message) ? message : {};
  } catch {
    // The line was truncated by a lost connection.
    return {};
  }
}

/** Extracts a call's id from the start of a line that is too long to parse. */
export function idAtStart(start: string): number | undefined {
  const id = new RegExp(`${PREFIX}\\{"id": ?(\\d{1,15}),`).exec(start)?.[1];
  return id === undefined ? undefined : Number(id);
}

function isRequest(value: unknown): value is Request {
  if (!isObject(value)) return false;
  const { name, actor, socket = '', operationId = '', limits: ceiling = { names: [], file: '' } } = value;
  return (
    [name, actor, socket, operationId].every(isString) &&
    isObject(ceiling) &&
    isString(ceiling.file) &&
    Array.isArray(ceiling.names) &&
    ceiling.names.every(isString)
  );
}

/** Null for a line that is not a protocol message, or is a message type from a newer lmx. */
export function parseCallerMessage(line: string): CallerMessage | null {
  const { id, request, cancel } = decode(line);
  if (typeof cancel === 'number') return { cancel };
  return typeof id === 'number' ? { id, request: isRequest(request) ? request : null } : null;
}

function errorFrom(error: unknown): ErrorJson {
  const { code, message, hint, ...details } = isObject(error) ? error : ({} as Fields);
  if (!isString(code) || !isString(message) || !isString(hint))
    return {
      code: 'outcome_unknown',
      message: 'The host sent a malformed reply.',
      hint: 'Check the lmx installation on the host.',
    };
  // A newer lmx may send error codes that this version does not know.
  return Object.hasOwn(exitStatuses, code)
    ? { ...details, code: code as ErrorJson['code'], message, hint }
    : { ...details, code: 'internal', hostCode: code, message, hint };
}

export function parseHostMessage(line: string): HostMessage | null {
  const { hello, beat, id, progress, partial, result, error } = decode(line);
  if (isObject(hello) && typeof hello.protocol === 'number')
    return {
      hello: { protocol: hello.protocol, version: isString(hello.version) ? hello.version : 'unknown' },
    };
  if (beat) return { beat: true };
  if (typeof id !== 'number') return null;
  if (isString(progress)) return { id, progress };
  if (isObject(partial)) return { id, partial };
  if (isObject(result)) return { id, result };
  return result === undefined && error === undefined ? null : { id, error: errorFrom(error) };
}

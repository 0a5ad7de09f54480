// Lines of JSON on stdio. Each starts with a mark, so that whatever an rc file prints is passed over.
import type { ErrorJson } from '../../errors.js';

/** Rises only when an older lmx could no longer understand a newer one. */
export const PROTOCOL = 1;
export const BEAT_MS = 2000;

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

export type FromCaller = { id: number; request: Request } | { cancel: number };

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

export function decode<Message extends FromCaller | FromHost>(line: string): Message | null {
  if (!line.includes(MARK)) return null;
  try {
    const message: unknown = JSON.parse(line.slice(line.lastIndexOf(MARK) + MARK.length));
    return typeof message === 'object' ? (message as Message | null) : null;
  } catch {
    // A line that a lost connection has cut short.
    return null;
  }
}

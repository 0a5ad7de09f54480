import { LeasemuxError } from '../errors.js';
import { printable } from '../format/text.js';
import { safeName } from './identity.js';

export type Target =
  | { kind: 'pane'; paneId: string }
  | { kind: 'workspace'; workspace: string }
  /** A null workspace means the current directory's. */
  | { kind: 'terminal'; workspace: string | null; terminal: string };

export const isPaneId = (text: string) => /^%\d+$/.test(text);

/** Any other name would be read as a different target or as a flag, or would not be printed as it is. */
const isAddressable = (name: string) =>
  /^[^:-][^:]*$/.test(name) && !isPaneId(name) && printable(name) === name;

/** The name of a session's workspace. It is the session's own, unless that cannot be used in a target. */
export function workspaceName(
  sessionName: string,
  sessionId: string,
  sessionNames: readonly string[],
): string {
  if (isAddressable(sessionName)) return sessionName;
  let name = `${safeName(sessionName, 'session')}@${sessionId.slice(1)}`;
  while (sessionNames.includes(name)) name += '@';
  return name;
}

export function parseTarget(text: string): Target {
  if (isPaneId(text)) return { kind: 'pane', paneId: text };
  const colon = text.indexOf(':');
  if (text === '' || colon === text.length - 1) {
    throw new LeasemuxError(
      'bad_input',
      `The target "${text}" has an empty name.`,
      'Use WORKSPACE:TERMINAL, :TERMINAL, WORKSPACE or a pane id such as %7.',
    );
  }
  if (colon === -1) return { kind: 'workspace', workspace: text };
  return { kind: 'terminal', workspace: text.slice(0, colon) || null, terminal: text.slice(colon + 1) };
}

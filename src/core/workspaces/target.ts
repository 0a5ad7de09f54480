import { LeasemuxError } from '../errors.js';

export type Target =
  | { kind: 'pane'; paneId: string }
  | { kind: 'workspace'; workspace: string }
  /** A null workspace means the current directory's. */
  | { kind: 'terminal'; workspace: string | null; terminal: string };

export const isPaneId = (text: string) => /^%\d+$/.test(text);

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

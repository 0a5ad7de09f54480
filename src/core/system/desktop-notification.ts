import type { Environment } from './environment.js';
import { findProgram } from './files.js';

const TITLE = 'leasemux';

/** notify-send reads backslash escapes in the body, and the notification server reads markup. */
const escapeBody = (text: string) =>
  text.replaceAll('\\', '\\\\').replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

const appleScript = ['on run argv', `display notification (item 1 of argv) with title "${TITLE}"`, 'end run'];

/** In order of preference. The text is always data, never an option or part of a script. */
const notifiers: Record<string, (text: string) => { args: string[]; input?: string }> = {
  'terminal-notifier': (text) => ({ args: ['-title', TITLE], input: text }),
  osascript: (text) => ({ args: [...appleScript.flatMap((line) => ['-e', line]), '--', text] }),
  'notify-send': (text) => ({ args: [`--app-name=${TITLE}`, '--', TITLE, escapeBody(text)] }),
};

export const mentionsNotifier = (command: string) =>
  Object.keys(notifiers).some((name) => command.includes(name));

/** The command that shows `text` on the desktop. Null if the system has no program for it. */
export function desktopNotification(
  text: string,
  env: Environment,
): { program: string; args: string[]; input?: string } | null {
  for (const [name, invocation] of Object.entries(notifiers)) {
    const program = findProgram(name, env);
    if (program) return { program, ...invocation(text) };
  }
  return null;
}

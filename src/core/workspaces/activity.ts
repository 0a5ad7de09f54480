// What terminals are doing. It reads transcripts and the process table, so it is not part of a listing.
import type { Call } from '../context.js';
import { shortened } from '../format/shortened.js';
import { maskedLine, maskSecrets, redact } from '../redact.js';
import { foregroundOf, orUnknown, UNKNOWN } from '../system/processes.js';
import { taskOf } from '../terminals/answer/conversation.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { knownSecretsOf } from '../terminals/policy.js';
import { isSandboxed } from '../terminals/sandboxed.js';
import { interactiveShell } from '../terminals/shell/names.js';
import { listeningPorts } from '../terminals/status/ports.js';
import { loadInventory, type WorkspaceHandle } from './inventory.js';
import { portsOf } from './ports.js';
import { storedPrompts } from './queue/prompts.js';

export interface Activity {
  /** The title of its agent's conversation, or else the last prompt. */
  task: string | null;
  /** The job in the foreground, with secrets masked. Null at a shell's prompt, and empty for a check or a setup. */
  commandLine: string | null;
  /** The TCP ports that its processes listen on. Empty if the system cannot tell. */
  ports: number[];
  /** How many prompts wait for its agent. */
  queued: number;
}

const MAX_CHARACTERS = 200;

/** Null if the system cannot tell. */
export function portsIn(
  call: Call,
  terminals: ReadonlyMap<TerminalHandle, Pick<WorkspaceHandle, 'key'>>,
): Map<TerminalHandle, number[]> | null {
  const forwarded = (terminal: TerminalHandle) => {
    const key = terminals.get(terminal)?.key;
    return key && isSandboxed(call.store, terminal) ? Object.values(portsOf(call, key)) : [];
  };
  const ports = listeningPorts([...terminals.keys()], forwarded);
  return ports === UNKNOWN ? null : ports;
}

/** A script is named as it was typed, without its interpreter or its folder. */
function typedWords([program = '', ...args]: readonly string[]): string[] {
  const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);
  const [script = '', ...rest] = args;
  const runsScript = /^(node|python[\d.]*|ruby|perl|(ba|da|z)?sh)$/.test(nameOf(program));
  if (runsScript && script.startsWith('/')) return [nameOf(script), ...rest];
  // A program that sets its own title, as npm does, has its whole command line in one word.
  if (args.length === 0 && !program.startsWith('/')) return program.trim().split(/ +/);
  return [nameOf(program), ...args];
}

function commandLineOf({ exited, pid, record }: TerminalHandle, secrets: readonly string[]): string | null {
  // These run a wrapper that the user did not write.
  if (record?.check ?? record?.setup) return '';
  const foreground = exited ? null : orUnknown(() => foregroundOf(pid));
  if (foreground === UNKNOWN) return null;
  // The pane's own process may be a wrapper, such as the sandbox.
  const launched = record?.shell ? undefined : record?.command;
  if (launched && (!foreground || foreground.pid === pid)) return launched;
  if (!foreground || foreground.argv.length === 0 || interactiveShell(foreground.argv)) return null;
  return maskedLine(typedWords(redact(foreground.argv, secrets)));
}

const oneLine = (text: string | null) => text && shortened(text.trim().replace(/\s+/g, ' '), MAX_CHARACTERS);

/** By address. Without `addresses`, every terminal is described. */
export async function activityIn(
  call: Call,
  addresses?: readonly string[],
): Promise<Record<string, Activity>> {
  const { workspaces } = await loadInventory(call, { claim: false });
  const wanted = new Map(
    workspaces.flatMap((workspace) =>
      workspace.terminals
        .filter(({ address }) => addresses?.includes(address) ?? true)
        .map((terminal) => [terminal, workspace] as const),
    ),
  );
  const ports = portsIn(call, wanted);
  const waiting = storedPrompts(call.store, ({ state }) => state === 'waiting' || state === 'sending');
  const entries: [string, Activity][] = [];
  for (const terminal of wanted.keys()) {
    const secrets = await knownSecretsOf(terminal);
    const task = await taskOf(call, terminal);
    entries.push([
      terminal.address,
      {
        task: oneLine(task && maskSecrets(redact(task, secrets).slice(0, 10 * MAX_CHARACTERS))),
        commandLine: oneLine(commandLineOf(terminal, secrets)),
        ports: ports?.get(terminal) ?? [],
        queued: waiting.filter(({ stored }) => stored.terminal.id === terminal.id).length,
      },
    ]);
  }
  return Object.fromEntries(entries);
}

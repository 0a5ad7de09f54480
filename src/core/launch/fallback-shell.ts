// A restore replaces a program with a fallback shell, in which the program's command is typed but not submitted.
// A later launch needs that terminal's name, but the user may have worked in the shell since.
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { shellLine, shellWord } from '../format/text.js';
import { asWriter, throughGate } from '../leases/gate.js';
import { addTerminalRecord, removeTerminalRecord, terminalRecords } from '../store/terminal-records.js';
import { isProvenDead } from '../system/identity.js';
import { foregroundOf } from '../system/processes.js';
import { sendSignal } from '../system/terminate.js';
import { pollFor } from '../system/waiting.js';
import type { TmuxTerminal } from '../terminals/backends/tmux.js';
import { awaitFirstPrompt, awaitStartupCommands } from '../terminals/input/readiness.js';
import { draftAtPrompt } from '../terminals/shell/prompt.js';
import { foregroundShell, shellState } from '../terminals/shell/state.js';
import { PinnedTmux } from '../tmux/pinned.js';
import { setRemainOnExit, renamePane } from '../tmux/spawn.js';
import type { WorkspaceHandle } from '../workspaces/inventory.js';
import { commandToRetype } from './from-record.js';

const HANGUP_TIMEOUT_MS = 2000;

/** `unused`: it contains only what the restore typed. `used`: it is idle, but may contain the user's work. */
type ShellUse = 'unused' | 'used' | 'runs_program';

/** Whether the foreground command is the recorded one. Also checks the screen, since a program can rewrite its argv. */
async function runsProgram(terminal: TmuxTerminal, command: string): Promise<boolean> {
  if (shellLine(foregroundOf(terminal.pid)?.argv ?? []) === command) return true;
  const lines = (await terminal.capture({ scrollback: 2000 })).split('\n');
  const isFirstCommand = shellState(terminal, terminal.pid)?.prompts === 1;
  return isFirstCommand && lines.some((line) => line.trimEnd().endsWith(` ${command}`));
}

/** Read-only. Throws if the shell is running a command that cannot be identified as the recorded program. */
async function detectUse(call: Call, terminal: TmuxTerminal): Promise<ShellUse> {
  await awaitFirstPrompt(call, terminal);
  await awaitStartupCommands(call, terminal);
  const { record, address } = terminal;
  const shell = foregroundShell(terminal);
  if (!shell || shell.state?.phase === 'busy') {
    if (await runsProgram(terminal, record?.command ?? '')) return 'runs_program';
    throw new LeasemuxError(
      'terminal_busy',
      `${address} was restored as a shell, which is now running ${terminal.command}. Nothing was launched.`,
      `Launch under another name, or interrupt it first. Run: lmx signal ${shellWord(address)} INT`,
    );
  }
  if (shell.state?.prompts !== 1 || terminal.activity.typing) return 'used';

  const draft = await asWriter(call, terminal, {}, (write) => draftAtPrompt(call, terminal, write));
  const typed = commandToRetype(record) ?? '';
  // If the command has not been typed yet, it would go to the new program.
  const isTypingDone = !record?.typist || isProvenDead(record.typist);
  const isAsRestored = draft?.text === typed || (draft?.text === '' && isTypingDone);
  return isAsRestored && !draft.isContinued ? 'unused' : 'used';
}

function unusedName({ terminals }: WorkspaceHandle, wanted: string): string {
  for (let number = 1; ; number++) {
    const name = `${wanted.slice(0, 54)}-shell${number > 1 ? number : ''}`;
    if (!terminals.some((terminal) => terminal.name === name)) return name;
  }
}

/** Makes it an ordinary shell, including for the next restore. */
function clearRecordedProgram({ store }: Call, id: string): void {
  store.transaction(() => {
    const record = terminalRecords(store).get(id);
    if (!record) return;
    removeTerminalRecord(store, id);
    addTerminalRecord(store, { ...record, command: undefined, declared: undefined, declaredPane: undefined });
  });
}

/** Ends an unused shell and keeps its pane. Any other shell is renamed, and a warning is returned. */
async function releaseName(
  call: Call,
  workspace: WorkspaceHandle,
  terminal: TmuxTerminal,
  use: ShellUse,
): Promise<string | undefined> {
  const tmux = new PinnedTmux(call.tmux, terminal.snapshot.instance);
  const { pid, paneId } = terminal;
  await throughGate(call, [terminal], {}, async () => {
    if (use === 'unused') await setRemainOnExit(tmux, paneId);
    return true;
  });
  const hasExited = () => terminal.refresh().then(() => terminal.exited);
  if (
    use === 'unused' &&
    sendSignal(pid, 'SIGHUP') &&
    (await pollFor(hasExited, { timeoutMs: HANGUP_TIMEOUT_MS }))
  )
    return undefined;

  const name = unusedName(workspace, terminal.name);
  await renamePane(tmux, paneId, name);
  clearRecordedProgram(call, terminal.pane.record);
  return `${terminal.address} was a restored shell that may hold your work. It is now ${workspace.name}:${name}.`;
}

/** Returns a function that frees the shell's name, or undefined if the user has already started the program in it. */
export async function planRelease(
  call: Call,
  workspace: WorkspaceHandle,
  terminal: TmuxTerminal,
): Promise<(() => Promise<string | undefined>) | undefined> {
  const use = await detectUse(call, terminal);
  return use === 'runs_program' ? undefined : () => releaseName(call, workspace, terminal, use);
}

// Rebuilds a terminal's plan from its record, for fork, restart and restore.
import { conversationIdAt } from '../agents/launching.js';
import { splitWords } from '../config/hosts.js';
import type { Call } from '../context.js';
import { combine } from '../profiles/profile.js';
import { isMasked } from '../redact.js';
import type { TerminalRecord } from '../store/terminal-records.js';
import { isDirectory, isEnterable } from '../system/files.js';
import { foldersOf } from '../terminals/folders.js';
import { interactiveShell, userShell } from '../terminals/shell/names.js';
import { copyState, launchedShell, savedState } from '../terminals/shell/saved-state.js';
import { planAgent } from './agent.js';
import { planLaunch, type WorkspaceLocation } from './plan.js';
import { isShell, type Program } from './program.js';
import type { TerminalPlan } from './terminal-plan.js';

export interface RecordedTerminal {
  name: string;
  cwd: string;
  /** Undefined for a pane that leasemux did not start. */
  record?: TerminalRecord;
}

export interface RebuildOptions {
  /** Which programs may run again. `declared` means those in a layout or under `terminals`. */
  rerun: 'none' | 'declared' | 'any';
  /** The pane that the terminal was built from, as its layout declares it now. */
  layoutPane?: TerminalPlan;
}

/**
 * A coding agent resumes its conversation, and a program runs again if `rerun` allows it. Anything else becomes a
 * shell with the saved state. In every case the new terminal is at least as confined as the recorded one.
 */
export async function planFromRecord(
  call: Call,
  workspace: WorkspaceLocation,
  recorded: RecordedTerminal,
  options: RebuildOptions,
): Promise<TerminalPlan> {
  const relocated = isDirectory(recorded.cwd)
    ? recorded
    : { ...recorded, cwd: workspace.root ?? recorded.cwd };
  const plan =
    (await planResumedAgent(call, relocated)) ??
    (await planRerun(call, workspace, recorded, options)) ??
    planShell(call, relocated, options.layoutPane);

  const { profile: recordedProfile, scrubbed, setup } = recorded.record ?? {};
  const profile = recordedProfile ? combine(recordedProfile, plan.record?.profile) : plan.record?.profile;
  return { ...plan, name: recorded.name, record: { ...plan.record, profile, scrubbed, setup } };
}

/** Whether `planFromRecord` chose a shell because the recorded program cannot or may not run again. */
export const isFallbackPlan = ({ record }: TerminalPlan) => Boolean(record?.command) && !record?.codingAgent;

/** The command to type into a fallback shell. One with a control character could submit itself, so it is omitted. */
export function commandToRetype(record: TerminalRecord | undefined): string | undefined {
  return record?.command && !/\p{Cc}/u.test(record.command) ? record.command : undefined;
}

async function planResumedAgent(
  call: Call,
  { name, cwd, record }: RecordedTerminal,
): Promise<TerminalPlan | undefined> {
  if (!record?.codingAgent) return undefined;
  const { codingAgent, shared, declared, command } = record;
  const resume = conversationIdAt(foldersOf(call, record.id).root) ?? undefined;
  return {
    name,
    cwd,
    program: { argv: [codingAgent.agent] },
    setUp: await planAgent(call, { ...codingAgent, resume }),
    record: { codingAgent, shared, declared, ...(command && { command }) },
  };
}

async function planRerun(
  call: Call,
  workspace: WorkspaceLocation,
  { name, cwd, record }: RecordedTerminal,
  { rerun, layoutPane }: RebuildOptions,
): Promise<TerminalPlan | undefined> {
  if (rerun === 'none') return undefined;
  if (layoutPane) return rerun === 'any' || !isShell(layoutPane.program) ? layoutPane : undefined;
  if (!record?.command) return undefined;
  if (record.declared) {
    // The terminal may have been renamed.
    const plan = await planLaunch(call, workspace, {
      name: record.session === undefined ? record.declared : name,
    });
    // The declaration may have been removed since the launch.
    return plan.record?.declared ? plan : undefined;
  }
  const argv = rerun === 'any' && !isMasked(record.command) && splitWords(record.command);
  return argv && isEnterable(cwd) ? { name, cwd, program: { argv } } : undefined;
}

function planShell(
  call: Call,
  { name, cwd, record }: RecordedTerminal,
  layoutPane: TerminalPlan | undefined,
): TerminalPlan {
  const oldFolders = record && foldersOf(call, record.id, record.headless !== undefined);
  const state = oldFolders && call.preferences().shell_state ? savedState(oldFolders) : null;
  const shell: Program =
    layoutPane && isShell(layoutPane.program) ? layoutPane.program : (record?.shell ?? { argv: [] });
  // Saved state only loads in the kind of shell that wrote it, and $SHELL may have changed since.
  const launched = oldFolders && state && (launchedShell(oldFolders) ?? state.shell);
  const hasShellChanged =
    launched && shell.argv.length === 0 && interactiveShell([userShell(call.env)]) !== launched;
  const program = hasShellChanged ? { ...shell, argv: [launched] } : shell;
  const { shared, declared, declaredPane, layoutFile, command } = record ?? {};
  return {
    name,
    cwd,
    program,
    setUp(folders) {
      if (oldFolders && state) copyState(oldFolders, folders);
      return program;
    },
    record: { shared, declared, declaredPane, layoutFile, command, cwd: record?.cwd },
  };
}

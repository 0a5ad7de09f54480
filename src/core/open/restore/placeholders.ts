// A layout build cannot apply profiles or start agents. A restore builds a dead placeholder pane for each terminal
// that needs them, and this file replaces the placeholders one at a time.
import type { Call } from '../../context.js';
import { isFailure } from '../../errors.js';
import { commandToRetype, planFromRecord } from '../../launch/from-record.js';
import { pinnedTmuxOf } from '../../launch/spawn.js';
import { startTerminal } from '../../launch/start.js';
import type { SavedPane } from '../../store/saved-workspaces.js';
import { clearPlaceholder } from '../../store/terminal-records.js';
import { pollFor } from '../../system/waiting.js';
import type { TerminalHandle } from '../../terminals/handle.js';
import { send } from '../../terminals/input/send.js';
import { policyFor } from '../../terminals/policy.js';
import { renamePane } from '../../tmux/spawn.js';
import { PERSON } from '../../types.js';
import type { WorkspaceHandle } from '../../workspaces/inventory.js';
import { terminalNamed } from '../../workspaces/resolve.js';
import { isStandIn, standInWarnings } from '../resurrect/stand-ins.js';
import { agentCommand, agentRecordFields } from './agents.js';
import { rerunOnRestore } from './plan.js';

async function replacePlaceholder(
  call: Call,
  workspace: WorkspaceHandle,
  placeholder: TerminalHandle,
  saved: SavedPane,
): Promise<void> {
  const hasExited = () => placeholder.refresh().then(() => placeholder.exited);
  await pollFor(hasExited, { timeoutMs: 5000, signal: call.signal });
  // These were the user's terminals, so they start as the user's even if an agent triggered the restore.
  const asUser: Call = { ...call, actor: PERSON, scope: undefined, note: () => undefined };
  const plan = await planFromRecord(asUser, workspace, saved, { rerun: rerunOnRestore(call) });
  // The new record also carries the saved pane until the start succeeds, so that a failure loses nothing.
  const { outcome, terminal } = await startTerminal(asUser, workspace, {
    ...plan,
    record: { ...plan.record, ...agentRecordFields(call, saved), standsFor: saved },
  });
  if (outcome !== 'launched' || !terminal.record) return;
  clearPlaceholder(call.store, terminal.record.id);

  const agent = agentCommand(call, saved);
  const text = agent?.text ?? commandToRetype(saved.record);
  if (text === undefined || plan.record?.codingAgent || !terminal.record.shell) return;
  await send(
    asUser,
    terminal,
    { text, keys: agent?.enter ? ['Enter'] : [] },
    await policyFor(asUser, terminal, workspace.root, 'change'),
  );
}

/** Returns warnings. A terminal that fails to start keeps its placeholder for the next restore. */
export async function replacePlaceholders(call: Call, workspace: WorkspaceHandle): Promise<string[]> {
  const warnings = standInWarnings(workspace);
  for (const terminal of workspace.terminals) {
    const saved = terminal.record?.standsFor;
    if (!saved) continue;
    if (isStandIn(terminal)) {
      if (terminalNamed(workspace, saved.name)) {
        // The user has launched it again since.
        clearPlaceholder(call.store, terminal.pane.record);
        continue;
      }
      if (!terminal.exited) continue;
      await renamePane(pinnedTmuxOf(call, workspace), terminal.paneId, saved.name);
    }
    await replacePlaceholder(call, workspace, terminal, saved).catch((error: unknown) => {
      if (!isFailure(error) || error.code === 'cancelled') throw error;
      warnings.push(`${terminal.address} was not restored: ${error.message} ${error.hint}`);
    });
  }
  return warnings;
}

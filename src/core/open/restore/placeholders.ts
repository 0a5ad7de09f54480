import { conversationIdAt } from '../../agents/launching.js';
import type { Call } from '../../context.js';
import { isFailure } from '../../errors.js';
import { combine } from '../../profiles/profile.js';
import { PERSON } from '../../types.js';
import type { SavedPane } from '../../store/saved-workspaces.js';
import { clearPlaceholder } from '../../store/terminal-records.js';
import { isDirectory } from '../../system/files.js';
import { pollFor } from '../../system/waiting.js';
import { foldersOf } from '../../terminals/folders.js';
import type { TerminalHandle } from '../../terminals/handle.js';
import { policyFor } from '../../terminals/policy.js';
import { send } from '../../terminals/input/send.js';
import { planAgent } from '../../launch/agent.js';
import { launchTerminal, type LaunchPlan } from '../../launch/start.js';
import { planLaunch } from '../../launch/plan.js';
import type { WorkspaceHandle } from '../../workspaces/inventory.js';
import { commandToRetype } from './plan.js';
import { shellFromRecord } from '../../launch/from-record.js';

/** How to start a terminal as its record says that it was. A program that is not declared becomes a shell. */
export async function planFromRecord(
  call: Call,
  workspace: WorkspaceHandle,
  { name, cwd: savedCwd, record }: Omit<SavedPane, 'focus'>,
  runsDeclared: boolean,
): Promise<LaunchPlan> {
  const { profile, scrubbed, codingAgent, declared, shared, command } = record ?? {};
  const cwd = isDirectory(savedCwd) ? savedCwd : (workspace.root ?? savedCwd);
  const kept = { profile, scrubbed, codingAgent, shared, declared, ...(command && { command }) };
  if (record && codingAgent) {
    const resume = conversationIdAt(foldersOf(call, record.id).root) ?? undefined;
    const programIn = await planAgent(call, { ...codingAgent, resume });
    return { name, cwd, program: { argv: [codingAgent.agent] }, programIn, startsAgent: true, record: kept };
  }
  const plan = declared && command && runsDeclared ? await planLaunch(call, workspace, { name }) : undefined;
  // If it is no longer declared, it comes back as any other program does.
  if (plan?.record?.declared)
    return {
      ...plan,
      record: {
        ...plan.record,
        profile: profile ? combine(profile, plan.record.profile) : plan.record.profile,
        scrubbed,
      },
    };
  return { name, cwd, ...shellFromRecord(call, record), record: kept };
}

async function relaunch(
  call: Call,
  workspace: WorkspaceHandle,
  stub: TerminalHandle,
  saved: SavedPane,
): Promise<void> {
  await pollFor(() => stub.refresh().then(() => stub.exited), { timeoutMs: 5000, signal: call.signal });
  // As the person, whose terminals they were, even if an agent's call brings the workspace back.
  const asPerson: Call = { ...call, actor: PERSON, scope: undefined, note: () => undefined };
  const plan = await planFromRecord(asPerson, workspace, saved, call.actor === PERSON);
  // Its new record stands for the old one too, until it has started.
  const { outcome, terminal } = await launchTerminal(asPerson, workspace, {
    ...plan,
    record: { ...plan.record, standsFor: saved },
  });
  if (outcome === 'launched' && terminal.record) clearPlaceholder(call.store, terminal.record.id);
  if (outcome !== 'launched' || plan.startsAgent || !terminal.record?.shell) return;
  for (const { text } of commandToRetype(saved))
    await send(
      asPerson,
      terminal,
      { text, keys: [] },
      await policyFor(asPerson, terminal, workspace.root, 'change'),
    );
}

/** Starts the terminals whose places a restore has held. One that fails keeps its place for the next try. Returns warnings. */
export async function relaunchAll(call: Call, workspace: WorkspaceHandle): Promise<string[]> {
  const warnings: string[] = [];
  for (const stub of workspace.terminals) {
    const saved = stub.record?.standsFor;
    if (!saved) continue;
    await relaunch(call, workspace, stub, saved).catch((error: unknown) => {
      if (!isFailure(error) || error.code === 'cancelled') throw error;
      warnings.push(`${stub.address} did not come back: ${error.message} ${error.hint}`);
    });
  }
  return warnings;
}

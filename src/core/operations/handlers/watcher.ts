// The watcher: one process for each tmux server, which polls it for as long as there is work.
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { ignoringOutage } from '../../events/record.js';
import { claimant, claimIfFree, releaseClaim, renewClaim } from '../../events/watcher-claim.js';
import { listApprovals } from '../../profiles/approval-list.js';
import { eventsAfter, lastEventId } from '../../store/event-log.js';
import { isFile } from '../../system/files.js';
import { ownIdentity } from '../../system/identity.js';
import { pause, throwIfCancelled } from '../../system/waiting.js';
import { hasAgent } from '../../terminals/record-status.js';
import { notify } from '../../workspaces/notify.js';
import { deliverDuePrompts } from '../../workspaces/queue/deliver.js';
import { hasWaitingPrompts } from '../../workspaces/queue/prompts.js';
import { ChangeMonitor, isAtRest } from '../../workspaces/rest.js';
import { hasRecentOutput, type Round, runRound } from '../../workspaces/round.js';
import { saveChangedAgents } from '../../workspaces/save-agents.js';
import type { AutomaticChecks } from '../../landing/automatic-checks.js';

const PAUSE_MS = { active: 1000, quiet: 3000 };
/** After this many failed rounds in a row it exits, and the next lmx starts another. */
const MAX_FAILURES = 30;

/** `quiet` means that the agents are at rest, and `resting` that every terminal is. */
type Load = 'active' | 'quiet' | 'resting' | 'none';
type Ending = 'no_work' | 'turned_off' | 'tmux_ended' | 'setup_removed' | 'state_deleted' | 'replaced';

function loadOf(call: Call, round: Round): Load {
  const agents = [...round.described].filter(([handle, { agent }]) => hasAgent(handle, agent));
  if (agents.length === 0) return 'none';
  const isChanging = agents.some(([handle, { status }]) => status === 'working' || hasRecentOutput(handle));
  return isChanging ? 'active' : isAtRest(call, round) ? 'resting' : 'quiet';
}

async function work(call: Call, round: Round): Promise<Load> {
  await notify(call, round, listApprovals(call).approvals);
  await saveChangedAgents(call, round);
  if (!hasWaitingPrompts(call.store)) return loadOf(call, round);
  await deliverDuePrompts(call, round);
  return 'active';
}

class Watcher {
  private readonly identity = ownIdentity();
  private hasPolled = false;
  private checks: AutomaticChecks | undefined;
  private lastEvent: number | undefined;

  constructor(
    private readonly call: Call,
    private readonly monitor: ChangeMonitor,
  ) {}

  claim(): boolean {
    claimIfFree(this.call.store, () => this.identity);
    return claimant(this.call.store) === this.identity;
  }

  async run(): Promise<Ending> {
    for (let failures = 0; ;) {
      throwIfCancelled(this.call.signal);
      try {
        const next = await this.step();
        if (next !== 'active' && next !== 'quiet' && next !== 'resting') return next;
        failures = 0;
        if (next !== 'resting') await pause(PAUSE_MS[next]);
        // Without a sample it may have returned at once, and must not spin.
        else if (!(await this.monitor.waitForChange(() => this.keepClaim()))) await pause(PAUSE_MS.active);
      } catch (error) {
        if (++failures >= MAX_FAILURES) throw error;
        await pause(PAUSE_MS.quiet);
      }
    }
  }

  release(): void {
    releaseClaim(this.call.store, this.identity);
  }

  /** Shows that this watcher is alive. False if another has replaced it. */
  private keepClaim(): boolean {
    const isOurs = claimant(this.call.store) === this.identity;
    if (isOurs) renewClaim(this.call.store);
    return isOurs;
  }

  private async step(): Promise<Exclude<Load, 'none'> | Ending> {
    const { store } = this.call;
    // Using a deleted store would create it again.
    if (!isFile(store.path)) return 'state_deleted';
    if (!this.keepClaim()) return 'replaced';
    if (!this.call.preferences().watcher) return 'turned_off';
    store.dropIfStale();

    const load = await this.poll();
    if (load !== 'none' && load !== 'tmux_ended') return load;
    // A caller that added work during that round saw a running watcher. Release first, then look again.
    this.release();
    const again = isFile(store.path) ? await this.poll() : 'none';
    if (again === 'none') return 'no_work';
    if (again === 'tmux_ended' || again === 'setup_removed') return again;
    return this.claim() ? again : 'replaced';
  }

  private async poll(): Promise<Load | 'tmux_ended' | 'setup_removed'> {
    // A new list for each round, so that no secret is kept.
    const call = { ...this.call, secrets: [] };
    this.lastEvent ??= ignoringOutage(() => lastEventId(call.store));
    // Give the server an instance id only at first, so as not to undo `lmx setup --remove`.
    const round = await runRound(call, { claim: !this.hasPolled });
    this.hasPolled = true;
    const { instance, panes } = round.inventory.snapshot;
    if (!instance && panes.length > 0) return 'setup_removed';
    const load = await work(call, round);
    if (!instance) return 'tmux_ended';
    return (await this.advanceChecks(call, round)) ? 'active' : load;
  }

  /** Returns whether an automatic check is due or running. */
  private async advanceChecks(call: Call, round: Round): Promise<boolean> {
    const after = this.lastEvent ?? 0;
    const events = ignoringOutage(() => eventsAfter(call.store, after)) ?? [];
    this.lastEvent = events.at(-1)?.event.id ?? after;
    const isOn = call.preferences().auto_check;
    if (isOn) this.checks ??= new (await import('../../landing/automatic-checks.js')).AutomaticChecks();
    return this.checks?.advance(call, round, isOn ? events : []) ?? false;
  }
}

export async function runWatcher(call: Call): Promise<{ reason: Ending }> {
  if (!isFile(call.store.path)) return { reason: 'state_deleted' };
  const monitor = new ChangeMonitor(call, PAUSE_MS.quiet);
  const watcher = new Watcher(call, monitor);
  if (!watcher.claim())
    throw new LeasemuxError(
      'not_allowed',
      'This tmux server already has a watcher.',
      'To see what it records, run: lmx events --follow',
    );
  const reason = await watcher.run().finally(() => monitor.stop());
  watcher.release();
  return { reason };
}

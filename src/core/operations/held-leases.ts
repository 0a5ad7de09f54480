import { SERVER_TTL_MS } from '../leases/server-lease.js';
import type { AgentAuthority } from './agent-authority.js';
import type { Authority } from './authority.js';
import type { OperationName, Result } from './table.js';

/** After this long without a renewal, a lease may expire before a write that starts now completes. */
const RENEWAL_OVERDUE_MS = SERVER_TTL_MS * 0.75;
const writes: OperationName[] = ['run', 'send', 'prompt', 'signal'];

interface HeldLease {
  /** Every name that a call may use for the terminal. */
  keys: string[];
  mayHaveExpired: boolean;
}

/**
 * The leases that this server has acquired. They expire if it cannot renew them, for example while it is
 * suspended or the machine sleeps. The gate would not notice, since anyone may write to an unleased terminal.
 */
export class HeldLeases {
  private held: HeldLease[] = [];
  private renewedAt = Date.now();

  constructor(private readonly authority: AgentAuthority) {}

  /** Ignores errors, such as tmux being unavailable. The next call that is affected reports them. */
  async renew(): Promise<void> {
    const startedAt = Date.now();
    const isRenewed = await this.authority.call('attend', {}).then(
      () => true,
      () => false,
    );
    this.markIfOverdue();
    if (isRenewed) this.renewedAt = Math.max(this.renewedAt, startedAt);
  }

  async releaseAll(): Promise<void> {
    await this.authority.call('attend', { leaving: true }).catch(() => undefined);
  }

  /** Wraps `call` for one terminal. If its lease may have expired, a write must first acquire it again. */
  guard(call: Authority['call'], key: string): Authority['call'] {
    return async (name, input, options) => {
      this.markIfOverdue();
      const held = this.held.find(({ keys }) => keys.includes(key));
      if (held?.mayHaveExpired && writes.includes(name)) {
        const { target, session } = input as { target: string; session?: string };
        await call('lease.acquire', { target, session, attended: true }, options);
        held.mayHaveExpired = false;
      }
      const result = await call(name, input, options);
      if (name === 'launch') {
        const { address, paneId } = (result as Result<'launch'>).terminal;
        this.add([key, address, paneId]);
      } else if (name === 'lease.acquire') {
        this.add([key, (result as Result<'lease.acquire'>).lease?.terminal, ...(held?.keys ?? [])]);
      } else if (name === 'lease.release' || name === 'lease.handoff' || name === 'kill') {
        this.held = this.held.filter(({ keys }) => !keys.includes(key));
      }
      return result;
    };
  }

  private add(names: (string | null | undefined)[]): void {
    const keys = names.flatMap((name) => (name ? [name, this.authority.terminalKey({ address: name })] : []));
    const others = this.held.filter((held) => !held.keys.some((key) => keys.includes(key)));
    this.held = [...others, { keys: [...new Set(keys)], mayHaveExpired: false }];
  }

  private markIfOverdue(): void {
    if (Date.now() - this.renewedAt < RENEWAL_OVERDUE_MS) return;
    for (const held of this.held) held.mayHaveExpired = true;
  }
}

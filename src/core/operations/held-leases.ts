import { SERVER_TTL_MS } from '../leases/server-terms.js';
import type { AgentAuthority } from './agent-authority.js';
import type { Authority } from './authority.js';
import type { OperationName, Result } from './table.js';

/** Without a renewal for this long, a lease may end before a write that starts now is made. */
const LAPSE_MS = SERVER_TTL_MS * 0.75;
const writes: OperationName[] = ['run', 'send', 'signal'];

interface Held {
  /** Each way in which a call may name the terminal. */
  keys: string[];
  mayHaveLapsed: boolean;
}

/**
 * The leases that this server has acquired. They lapse while it cannot renew them, as when it is suspended
 * or the machine sleeps, and the gate lets anyone write to a terminal that nobody holds.
 */
export class HeldLeases {
  private held: Held[] = [];
  private renewedAt = Date.now();

  constructor(private readonly authority: AgentAuthority) {}

  /** A failure here, such as tmux being away, shows in the next call that it affects. */
  async renew(): Promise<void> {
    const startedAt = Date.now();
    const isRenewed = await this.authority.call('attend', {}).then(
      () => true,
      () => false,
    );
    this.noteGap();
    if (isRenewed) this.renewedAt = Math.max(this.renewedAt, startedAt);
  }

  async releaseAll(): Promise<void> {
    await this.authority.call('attend', { leaving: true }).catch(() => undefined);
  }

  /** `call` for the terminal with this key. A write first acquires a lease that may have lapsed, or is refused. */
  guard(call: Authority['call'], key: string): Authority['call'] {
    return async (name, input, options) => {
      this.noteGap();
      const held = this.held.find(({ keys }) => keys.includes(key));
      if (held?.mayHaveLapsed && writes.includes(name)) {
        const { target, session } = input as { target: string; session?: string };
        await call('lease.acquire', { target, session, attended: true }, options);
        held.mayHaveLapsed = false;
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
    this.held = [...others, { keys: [...new Set(keys)], mayHaveLapsed: false }];
  }

  private noteGap(): void {
    if (Date.now() - this.renewedAt < LAPSE_MS) return;
    for (const held of this.held) held.mayHaveLapsed = true;
  }
}

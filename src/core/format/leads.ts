import type { Terminal } from '../types.js';

type Listed = Pick<Terminal, 'address' | 'lead'>;

/** Places each agent directly after its lead, if that is in the list. `depth` is 0 for all other terminals. */
export function underLeads<T extends Listed>(terminals: readonly T[]): { terminal: T; depth: number }[] {
  const addresses = new Set(terminals.map(({ address }) => address));
  const delegates = terminals.filter(({ lead }) => lead !== undefined && addresses.has(lead));
  const depths = new Map<T, number>();
  const place = (terminal: T, depth: number) => {
    if (depths.has(terminal)) return;
    depths.set(terminal, depth);
    for (const other of delegates) if (other.lead === terminal.address) place(other, depth + 1);
  };
  for (const terminal of terminals) if (!delegates.includes(terminal)) place(terminal, 0);
  // Names can be reused, so two agents can each be the other's lead.
  for (const terminal of delegates) place(terminal, 0);
  return [...depths].map(([terminal, depth]) => ({ terminal, depth }));
}

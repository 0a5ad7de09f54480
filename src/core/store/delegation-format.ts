/** What an agent inherits from the agent that launched it. This is a stored format, and must stay compatible. */
export interface Delegation {
  /** The actors that it works for. The first was not launched by an agent, and the last is its own lead. */
  leads: string[];
  /** The profiles that restricted its lead. */
  ceiling: string[];
  /** The only workspace that it may access. Absent if its lead had no scope. */
  workspace?: { root: string; key?: string };
}

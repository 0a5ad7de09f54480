// The keys of these types are described in config/agent-screen-schema.ts.
import type { AgentDefinition } from '../config/agent-schema.js';
import type { inputBox, matcher, statusRule } from '../config/agent-screen-schema.js';

/** How to read one agent's screen, and type into it. */
export type AgentRules = Pick<AgentDefinition, 'status' | 'input_box' | 'queued' | 'shell_escape'>;

export type InputBoxRules = ReturnType<typeof inputBox>;
export type Matcher = ReturnType<typeof matcher>;
export type RegionName = Matcher['region'];
export type StatusRule = ReturnType<typeof statusRule>;
export type RuleStatus = StatusRule['status'];

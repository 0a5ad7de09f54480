import type { AgentDefinition } from '../../config/agent-schema.js';
import { providerKeys } from './common.js';
import { inlineConfig, agent as opencode } from './opencode.js';

// Kilo is a fork of opencode.
export const agent: AgentDefinition = {
  title: 'Kilo',
  input_box: opencode.input_box,
  queued: opencode.queued,
  status: opencode.status,
  transcript: 'kilo',
  login_env: ['KILO_API_KEY', 'KILO_ORG_ID', ...providerKeys],
  prompt_flag: '--prompt',
  launch: { config: inlineConfig('KILO_CONFIG_CONTENT') },
  resume: ['--session', '{{id}}'],
  registration:
    '// In ~/.config/kilo/kilo.json\n{ "mcp": { "leasemux": { "type": "local", "command": {{mcp_argv|json}} } } }',
};

import { claude } from './built-in/claude.js';
import { codex } from './built-in/codex.js';
import { gemini } from './built-in/gemini.js';
import { opencode } from './built-in/opencode.js';
import type { AgentRules } from './rules.js';

export const builtInRules: Record<'claude' | 'codex' | 'gemini' | 'opencode', AgentRules> = {
  claude,
  codex,
  gemini,
  opencode,
};

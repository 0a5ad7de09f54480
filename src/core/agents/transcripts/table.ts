import type { AgentDefinition } from '../../config/agent-schema.js';
import type { Reader } from './reader.js';

type ReaderName = NonNullable<AgentDefinition['transcript']>;

const readers: Record<ReaderName, () => Promise<Reader>> = {
  claude: async () => (await import('./claude.js')).reader,
  codex: async () => (await import('./codex.js')).reader,
  gemini: async () => (await import('./gemini.js')).reader,
  opencode: async () => (await import('./opencode.js')).reader,
  kilo: async () => (await import('./opencode.js')).kiloReader,
  copilot: async () => (await import('./copilot.js')).reader,
  qwen: async () => (await import('./qwen.js')).reader,
  pi: async () => (await import('./pi.js')).reader,
};

export const readerNamed = (name: ReaderName) => readers[name]();

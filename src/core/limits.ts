const KiB = 1024;
const MiB = 1024 * KiB;

export const limits = {
  sendBytes: 8 * MiB,
  commandBytes: MiB,
  replyBytes: 256 * KiB,
  configFileBytes: MiB,
  pendingOperations: 128,
  terminalsPerAgent: 64,
  journalEvents: 100_000,
} as const;

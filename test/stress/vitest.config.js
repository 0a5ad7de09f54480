import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/stress/*.stress.ts'],
    setupFiles: ['test/support/seed.ts'],
    // Each file loads the machine on its own.
    fileParallelism: false,
    testTimeout: 180_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 40_000, interval: 50 } },
  },
});

import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    setupFiles: ['test/support/seed.ts', 'test/support/macos/linux-only.ts'],
    // Stories mostly wait for tmux and shells, so they run in more workers than there are cores.
    maxWorkers: 4,
    testTimeout: 90_000,
    hookTimeout: 30_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000, interval: 25 } },
  },
});

// The picture is drawn under vitest, because it uses the tests' private tmux server and their polling.
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['scripts/picture/draw.ts'],
    testTimeout: 300_000,
    expect: { poll: { timeout: 20_000, interval: 50 } },
  },
});

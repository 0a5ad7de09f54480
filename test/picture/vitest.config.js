import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/picture/*.picture.ts'],
    testTimeout: 120_000,
    expect: { poll: { timeout: 20_000, interval: 50 } },
  },
});

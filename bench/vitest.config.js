import { defineConfig } from 'vitest/config';
import tests from '../vitest.config.js';

// These measurements borrow the stories' private tmux and home. They print their rows, and assert no speed.
export default defineConfig({
  test: {
    ...tests.test,
    include: ['bench/*.measure.ts'],
    maxWorkers: 1,
    reporters: ['dot'],
    testTimeout: 1_800_000,
    expect: { ...tests.test.expect, requireAssertions: false },
  },
});

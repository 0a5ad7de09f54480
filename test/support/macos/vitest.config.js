import { defineConfig } from 'vitest/config';
import base from '../../../vitest.config.js';

export default defineConfig({
  test: {
    ...base.test,
    include: ['test/stories/**/*.{test,slow,macos}.ts'],
    globalSetup: ['test/support/macos/build.js'],
  },
});

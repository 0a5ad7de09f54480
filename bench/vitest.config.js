import { defineConfig } from 'vitest/config';
import tests from '../vitest.config.js';

// These measurements borrow the stories' private tmux and home.
export default defineConfig({ test: { ...tests.test, maxWorkers: 1, include: ['bench/*.measure.ts'] } });

// The stories that would take `npm test` past its time limit.
import { defineConfig } from 'vitest/config';
import base from '../vitest.config.js';

export default defineConfig({ test: { ...base.test, include: ['test/stories/*.slow.ts'] } });

import { answerTab } from './answer.js';
import type { PreviewTab } from './definition.js';
import { diffTab } from './diff.js';
import { leaseTab } from './lease.js';
import { screenTab } from './screen.js';

/** The tabs of a terminal or a workspace, in order. To add one, give it a file in this folder and an entry here. */
export const terminalTabs: readonly PreviewTab[] = [screenTab, answerTab, diffTab, leaseTab];

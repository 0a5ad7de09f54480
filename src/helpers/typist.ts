// A process of the first release, still running after an upgrade, starts the startup commands by this name.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StartupCommands } from '../core/terminals/input/startup-commands.js';
import { beginTyping } from '../core/terminals/input/startup-progress.js';

const request = JSON.parse(readFileSync(0, 'utf8')) as StartupCommands;
for (const { folders } of request.jobs) beginTyping(folders);
const input = JSON.stringify({ ...request, jobs: request.jobs.map((job) => ({ ...job, from: 0 })) });
spawnSync(process.execPath, [join(__dirname, 'startup-commands.cjs')], { input });

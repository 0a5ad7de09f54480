// Started by tmux's pipe-pane for one run: recorder DIRECTORY NONCE PID SECRET_NAME...
// It outlives the lmx that asked.
import { existsSync, openSync, readSync, unlinkSync } from 'node:fs';
import { processes, valuesOf } from '../core/system/processes.js';
import { pollFor } from '../core/system/waiting.js';
import { earlyOutputPath, killRecorder, recorderPids } from '../core/terminals/run/recorder.js';
import { Recording } from '../core/terminals/run/recording.js';

const STDIN = 0;

const [directory = '', nonce = '', pid, ...secretNames] = process.argv.slice(2);
const recording = new Recording(directory, nonce, valuesOf(Number(pid), secretNames));
const buffer = Buffer.alloc(256 * 1024);

/** Reads all that there is. Returns true once the run has ended. */
function drain(descriptor: number): boolean {
  for (let length; (length = readSync(descriptor, buffer)) > 0;)
    if (recording.write(buffer.subarray(0, length))) return true;
  return false;
}

/** Follows what dd writes, because to stop it could lose what it has just read. */
async function followEarlyOutput(): Promise<boolean> {
  const path = earlyOutputPath(directory);
  if (!existsSync(path)) return false;
  const file = openSync(path, 'r');
  unlinkSync(path);
  const [, dd = 0] = recorderPids(directory);
  const look = () => {
    const copier = processes.inspect(dd);
    const isCopying = copier?.parent === process.pid && !copier.zombie;
    return drain(file) ? 'ended' : !isCopying && 'copied';
  };
  return (await pollFor(look, { timeoutMs: Infinity, maxPauseMs: 30 })) === 'ended';
}

async function record(): Promise<void> {
  try {
    if (!(await followEarlyOutput()) && !drain(STDIN)) recording.stop();
  } finally {
    // With dd, which would keep the pane's pipe open.
    killRecorder({ directory, nonce });
  }
}

void record();

// Records the output of one run. Started by tmux's pipe-pane as: recorder DIRECTORY NONCE PID FOLDER SECRET_NAME...
// It keeps running after the lmx that started the run exits.
import { existsSync, openSync, readSync, unlinkSync } from 'node:fs';
import { hasExited, processSource, processThrottle } from '../core/system/processes.js';
import { secretsOf } from '../core/system/terminal-secrets.js';
import { pollFor } from '../core/system/waiting.js';
import {
  ddHasFinished,
  earlyOutputPath,
  killRecorder,
  recorderPids,
} from '../core/terminals/run/recorder.js';
import { Recording } from '../core/terminals/run/recording.js';

const STDIN = 0;

const [directory = '', nonce = '', pid, ...rest] = process.argv.slice(2);
// A process of the first release passes no FOLDER.
const [folder = '', ...secretNames] = rest[0]?.startsWith('/') ? rest : ['', ...rest];
const buffer = Buffer.alloc(256 * 1024);

/** Reads until end of file. Returns true once the run has ended. */
function drain(recording: Recording, descriptor: number): boolean {
  for (let length; (length = readSync(descriptor, buffer)) > 0;)
    if (recording.write(buffer.subarray(0, length))) return true;
  return false;
}

/** dd captures output until this process is ready. Follow its file, because killing dd could lose what it just read. */
async function followEarlyOutput(recording: Recording): Promise<boolean> {
  const path = earlyOutputPath(directory);
  if (!existsSync(path)) return false;
  const file = openSync(path, 'r');
  unlinkSync(path);
  const [, dd = 0] = recorderPids(directory);
  // Only a dd that was killed leaves no summary, so its process is rarely worth checking.
  const isDue = processThrottle(10 * processSource.pollIntervalMs);
  const readMore = () => {
    const isCopying = !ddHasFinished(directory) && !(isDue() && hasExited(dd));
    return drain(recording, file) ? 'ended' : !isCopying && 'copied';
  };
  return (await pollFor(readMore, { timeoutMs: Infinity, maxPauseMs: 30 })) === 'ended';
}

async function record(): Promise<void> {
  try {
    const secrets = await secretsOf({ pid: Number(pid), folder }, secretNames);
    const recording = new Recording(directory, nonce, secrets);
    // Without its keeper, a secret could not be masked, so nothing is recorded.
    const canMask = processSource.exposesEnvironments || secrets.length >= new Set(secretNames).size;
    if (!canMask || (!(await followEarlyOutput(recording)) && !drain(recording, STDIN))) recording.stop();
  } finally {
    // This also kills dd, which would keep the pane's pipe open.
    killRecorder({ directory, nonce });
  }
}

void record();

import { resolve } from 'node:path';
import type { AgentProcess } from '../../agents/transcripts/reader.js';
import type { Context } from '../../context.js';
import { privateHomeOf, privatePath } from '../../profiles/sandbox/private-home.js';
import {
  ageOf,
  childrenOf,
  cwdOf,
  hasProc,
  pidInOwnNamespace,
  processes,
  processSource,
  UNKNOWN,
  variableOf,
} from '../../system/processes.js';
import { TmuxTerminal } from '../backends/tmux.js';
import type { TerminalHandle } from '../handle.js';
import { isSandboxed } from '../sandboxed.js';

/** A launcher, the agent's script, and the program that the script starts. */
const MAX_DEPTH = 3;
/** File times come from a coarser clock than a process's age. */
const CLOCK_SLACK_MS = 50;

/** The commands that an agent runs have process groups of their own, and may be other agents. */
function jobOf(leader: number): number[] {
  const pids = [leader];
  for (let depth = 0, level = [leader]; depth < MAX_DEPTH; depth++) {
    level = level.flatMap(childrenOf).filter((pid) => processes.inspect(pid)?.group === leader);
    pids.push(...level);
  }
  return pids;
}

/** Describes the foreground job that `leader` leads. Without one, describes an agent that has exited. */
export function agentProcess(
  context: Context,
  terminal: TerminalHandle,
  leader: number | undefined,
): AgentProcess {
  const pids = leader === undefined ? [] : jobOf(leader);
  const cwd = (leader !== undefined && cwdOf(leader)) || terminal.cwd;
  const variable = (name: string) => {
    const own = leader === undefined ? null : variableOf(leader, name);
    return (typeof own === 'string' || own === undefined ? own : context.env[name]) || undefined;
  };
  const home = variable('HOME') ?? context.paths.home;
  const age = leader === undefined ? Infinity : ageOf(leader);
  // A sandboxed agent writes to private folders. After a respawn, the pane runs something else.
  const privateHome = isSandboxed(context.store, terminal) && privateHomeOf(context.store, terminal.record);
  const onHost = (path: string) => (privateHome ? privatePath(privateHome, path) : path);
  return {
    pids,
    cwd,
    home: onHost(home),
    startedAt: Math.max(1, Date.now() - age - processSource.startTimeResolutionMs - CLOCK_SLACK_MS),
    paneTitle: terminal instanceof TmuxTerminal ? terminal.pane.title : '',
    variable(name) {
      const path = variable(name)?.replace(/^~(?=\/|$)/, () => home);
      // A database's name is relative to the agent's data folder instead.
      return path === undefined || name.endsWith('_DB') ? path : onHost(resolve(cwd, path));
    },
    openFiles: () =>
      pids
        .map(processSource.openFiles)
        .filter((files) => files !== UNKNOWN)
        .flat()
        .map(onHost),
    ownPid: (pid) => (privateHome ? pidInOwnNamespace(pid) : pid),
    startTicks: (pid) => (hasProc ? processes.inspect(pid)?.startTime : undefined),
  };
}

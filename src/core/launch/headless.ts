import { defaultSize } from '../config/size.js';
import type { Call } from '../context.js';
import { neverLeased, type LeaseGrant } from '../leases/lease-state.js';
import { isPassedOn, without } from '../system/environment.js';
import { helperArgv, runOnExit } from '../system/helpers.js';
import { killHeadless, processSetOf, HEADLESS_ID } from '../system/orphans.js';
import { orUnknown, UNKNOWN } from '../system/processes.js';
import { startOnPty } from '../system/pty.js';
import { createEmulator } from '../terminals/backends/emulator.js';
import { headlessProcesses } from '../terminals/backends/pty-processes.js';
import { HeadlessProcess } from '../terminals/backends/pty.js';
import type { PaneSpec } from '../tmux/spawn.js';
import { callerEnvironment } from './environment.js';
import { NO_TMUX } from './program.js';

/** Starts a reserved terminal on a pty owned by this process, keyed by its record's id. */
export async function startHeadless(
  call: Call,
  { record, argv, cwd, size = defaultSize }: PaneSpec,
  reservation: { fence: number; grant: LeaseGrant },
): Promise<void> {
  const { tmux } = call;
  const emulator = await createEmulator(size);
  const pty = await startOnPty(argv, {
    cwd,
    env: {
      ...without(callerEnvironment(call), (name) => !isPassedOn(name)),
      TMUX: NO_TMUX,
      // Without this, an lmx in the terminal would read its socket from $TMUX.
      LEASEMUX_SOCKET: tmux.socket.path,
      LEASEMUX_PROMPT: '$ ',
      [HEADLESS_ID]: record,
    },
    ...size,
    onOutput: (bytes) => started.receive(bytes),
    onExit(exitCode) {
      started.exitCode = exitCode;
      if (!started.isClosed) started.stopRecording();
    },
  });
  const found = orUnknown(() => processSetOf(pty.pid));
  // Without a list, the terminal's processes are still found by their environment variable.
  const processSet = found === UNKNOWN ? { leader: pty.pid, members: [] } : found;
  const cancelSweeper = runOnExit(helperArgv('sweeper', record, JSON.stringify(processSet)));
  const started = new HeadlessProcess(pty, emulator, async () => {
    headlessProcesses({ tmux }).delete(record);
    await killHeadless(record, processSet);
    cancelSweeper();
  });
  started.lease = { ...neverLeased, ...reservation };
  headlessProcesses({ tmux }).set(record, started);
}

import type { Context } from '../../context.js';
import { neverLeased, type Tenure } from '../../leases/lease-state.js';
import { helperArgv, runAtDeath } from '../../system/helpers.js';
import { startOnPty } from '../../system/pty.js';
import { COLUMNS, createEmulator, ROWS } from './emulator.js';
import { HeadlessProcess } from './pty-terminal.js';

/** Starts a reserved terminal in this process, under its record's id. */
export async function startHeadless(
  { headless, tmux }: Context,
  { record, argv, cwd }: { record: string; argv: readonly string[]; cwd: string },
  reservation: { fence: number; tenure: Tenure },
): Promise<void> {
  const emulator = await createEmulator();
  const pty = await startOnPty(argv, {
    cwd,
    env: { ...tmux.env, LEASEMUX_PROMPT: '$ ' },
    columns: COLUMNS,
    rows: ROWS,
    onOutput: (bytes) => started.receive(bytes),
    onExit(exitCode) {
      started.exitCode = exitCode;
      if (!started.isClosed) started.stopRecording();
    },
  });
  const callOffSweep = runAtDeath(helperArgv('sweeper', String(pty.pid)));
  const started = new HeadlessProcess(pty, emulator, () => {
    headless.delete(record);
    callOffSweep();
  });
  started.lease = { ...neverLeased, ...reservation };
  headless.set(record, started);
}

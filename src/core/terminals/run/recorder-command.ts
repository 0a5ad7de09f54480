// The command that tmux runs to record a run. See recorder.ts for why it has two stages.
import type { Input } from '../../leases/guarded.js';
import { helperArgv } from '../../system/helpers.js';

// dd writes each block as soon as it reads it, so it buffers nothing. It stops after at most 1 MiB.
const startEarly = `umask 077; PATH=/usr/bin:/bin:$PATH; exec 3<&0; : >"$0/early"
LC_ALL=C dd bs=16384 count=64 <&3 >>"$0/early" 2>"$0/early-summary" & echo $$ $! >"$0/recorder"
sleep 0.1 <&- 3<&-; exec "$@" 3<&-`;
const startAtOnce = 'echo $$ >"$0/recorder"; exec "$@"';

/** Skips the dd stage if there are secrets, so that unmasked output is never written to disk. */
export function recorderArgv(
  { directory, nonce, secretNames, terminalFolder }: NonNullable<Input['record']>,
  shellPid: number,
): string[] {
  const helper = helperArgv('recorder', directory, nonce, String(shellPid), terminalFolder, ...secretNames);
  return ['/bin/sh', '-c', secretNames.length > 0 ? startAtOnce : startEarly, directory, ...helper];
}

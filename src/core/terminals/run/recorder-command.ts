// How tmux starts a run's recorder. recorder.ts says why it has two stages.
import type { Input } from '../../leases/guarded.js';
import { helperArgv } from '../../system/helpers.js';

// dd writes each read at once, and reads no further than it writes. It ends after 1 MiB at most.
const startEarly = `umask 077; PATH=/usr/bin:/bin:$PATH; exec 3<&0; : >"$0/early"
dd bs=16384 count=64 <&3 >>"$0/early" & echo $$ $! >"$0/recorder"
sleep 0.1 <&- 3<&-; exec "$@" 3<&-`;
const startAtOnce = 'echo $$ >"$0/recorder"; exec "$@"';

/** Output that may hold a secret goes to no file before it is masked. */
export function recorderArgv(
  { directory, nonce, secretNames }: NonNullable<Input['record']>,
  shellPid: number,
): string[] {
  const helper = helperArgv('recorder', directory, nonce, String(shellPid), ...secretNames);
  return ['/bin/sh', '-c', secretNames.length > 0 ? startAtOnce : startEarly, directory, ...helper];
}

import { basename, join } from 'node:path';
import type { Host } from '../../config/hosts.js';
import type { Context } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { hashHex } from '../../system/digest.js';
import { execute } from '../../system/execute.js';
import { findProgram, makeFolder } from '../../system/files.js';
import { shellLine, shellWord } from '../../format/text.js';

/** A socket's path has 104 bytes at least, and ssh adds 17 while it makes one. */
const CONTROL_PATH_BYTES = 86;

const settings = (...lines: string[]) => lines.flatMap((line) => ['-o', line]);

/** Ours only where the user's config has none. Nothing here touches how host keys are checked. */
async function sharing({ env, paths }: Context, { destination }: Host): Promise<string[]> {
  const ssh = findProgram('ssh', env);
  const config = ssh ? (await execute(ssh, ['-G', '--', destination], { env, timeoutMs: 5000 })).stdout : '';
  // Named by where the destination leads, so that an edited config does not reuse the old connection.
  const path = join(paths.state, 'ssh', hashHex(config, 10));
  if (
    !config ||
    /^controlpath (?!none$)/m.test(config) ||
    Buffer.byteLength(path) > CONTROL_PATH_BYTES ||
    /["%$\\]/.test(path)
  )
    return [];
  makeFolder(join(paths.state, 'ssh'));
  return settings('ControlMaster=auto', `ControlPath="${path}"`, 'ControlPersist=30');
}

/** The command that runs lmx on the host. `words` are ours: no request ever travels in them. */
export async function commandOn(
  context: Context,
  host: Host,
  words: readonly string[],
  wantsTerminal = false,
): Promise<string[]> {
  const remote = [...(host.lmx ?? ['lmx']), ...words];
  const line = remote
    .map((word) => (word.startsWith('~/') ? `~/${shellWord(word.slice(2))}` : shellWord(word)))
    .join(' ');
  const tty = wantsTerminal ? '-t' : '-T';
  if (!host.via) {
    const unattended = wantsTerminal ? [] : settings('BatchMode=yes');
    const alive = settings('ServerAliveInterval=5', 'ServerAliveCountMax=3');
    return [
      'ssh',
      tty,
      ...unattended,
      ...alive,
      ...(await sharing(context, host)),
      '--',
      host.destination,
      line,
    ];
  }
  const [carrier = '', ...args] = host.via;
  if (basename(carrier) === 'ssh') return [carrier, tty, ...args, line];
  // As docker exec and kubectl exec take it.
  return [
    carrier,
    ...args.flatMap((arg) => (wantsTerminal && arg === '-i' ? ['-i', '-t'] : [arg])),
    ...remote,
  ];
}

export function unreachable({ name }: Host, cause: string, hint: string): LeasemuxError {
  return new LeasemuxError('host_unreachable', `Cannot use the host ${name}: ${cause}.`, hint, {
    host: name,
  });
}

export const versionMismatch = (host: Host, cause: string) =>
  unreachable(host, cause, 'Upgrade the older leasemux, here or there.');

export const endlessAnswer = (host: Host) =>
  unreachable(host, 'it sent a line of over 128 MiB', 'Check what its lmx and its rc files print.');

/** Why a connection ended before lmx had greeted us. */
export function explainFailure(host: Host, status: number | null, stderr: string): LeasemuxError {
  const byHand = shellLine(host.via ?? ['ssh', host.destination]);
  if (/HOST IDENTIFICATION HAS CHANGED|host key .* has changed/i.test(stderr)) {
    return unreachable(
      host,
      'its host key has changed',
      `Find out why before you trust the new one. ssh says more: ${byHand}`,
    );
  }
  if (/Host key verification failed/.test(stderr)) {
    return unreachable(
      host,
      'its host key is unknown',
      `Connect once by hand, and check the fingerprint: ${byHand}`,
    );
  }
  if (/Permission denied \(/.test(stderr)) {
    return unreachable(
      host,
      'it accepted no key, and leasemux cannot ask for a password',
      `Set up a key with ssh-copy-id and ssh-add, so that this asks for nothing: ${byHand}`,
    );
  }
  if (status === 127) {
    return unreachable(
      host,
      'lmx or Node was not found there',
      `Install leasemux there, or say how to start it: lmx host add ${host.name} --lmx PATH`,
    );
  }
  if (status === 0 || /command .serve./.test(stderr))
    return versionMismatch(host, 'its lmx does not answer as this version does');
  return unreachable(
    host,
    stderr.split('\n').at(-1)?.replace(/\.$/, '') || 'the connection closed',
    `Check that this works: ${byHand}`,
  );
}

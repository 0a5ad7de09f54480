import { basename, join } from 'node:path';
import type { Host } from '../../config/hosts.js';
import type { Context } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { shellLine, shellWord } from '../../format/text.js';
import { formatBytes, limits } from '../../limits.js';
import { hashHex } from '../../system/digest.js';
import { execute } from '../../system/execute.js';
import { findProgram, makeFolder } from '../../system/files.js';

/** Some systems limit a socket path to 104 bytes, and ssh appends 17 while it creates the socket. */
const CONTROL_PATH_BYTES = 86;

const sshOptions = (...lines: string[]) => lines.flatMap((line) => ['-o', line]);

// ssh refuses to run a command if the user's config sets one too.
const noRemoteCommand = sshOptions('RemoteCommand=none');

/**
 * Enables connection sharing, unless the user's ssh config sets a ControlPath. Host key checking is
 * unaffected.
 */
async function multiplexOptions({ env, store }: Context, { destination }: Host): Promise<string[]> {
  const ssh = findProgram('ssh', env);
  const config = ssh ? (await execute(ssh, ['-G', '--', destination], { env, timeoutMs: 5000 })).stdout : '';
  // The socket is named after the resolved config, so that an edited config does not reuse the old
  // connection.
  const path = join(store.folder, 'ssh', hashHex(config, 10));
  if (
    !config ||
    /^controlpath (?!none$)/m.test(config) ||
    Buffer.byteLength(path) > CONTROL_PATH_BYTES ||
    /["%$\\]/.test(path)
  )
    return [];
  makeFolder(join(store.folder, 'ssh'));
  return sshOptions('ControlMaster=auto', `ControlPath="${path}"`, 'ControlPersist=30');
}

/**
 * The command that runs lmx on the host. `words` come from leasemux: requests are sent over stdin instead.
 */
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
    const batchMode = wantsTerminal ? [] : sshOptions('BatchMode=yes');
    const keepAlive = sshOptions('ServerAliveInterval=5', 'ServerAliveCountMax=3');
    return [
      'ssh',
      tty,
      ...noRemoteCommand,
      ...batchMode,
      ...keepAlive,
      ...(await multiplexOptions(context, host)),
      '--',
      host.destination,
      line,
    ];
  }
  const [program = '', ...args] = host.via;
  if (basename(program) === 'ssh') return [program, tty, ...noRemoteCommand, ...args, line];
  // docker exec and kubectl exec need -t for a terminal.
  return [
    program,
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
  unreachable(host, cause, 'Upgrade leasemux on whichever machine has the older version.');

export const replyTooLarge = (host: Host) =>
  unreachable(
    host,
    `it sent a line over the limit of ${formatBytes(limits.hostAnswerBytes)}`,
    'Check what its lmx and its shell startup files print.',
  );

/** Homebrew and nvm usually extend PATH in a file that only an interactive or login shell reads. */
function pathHint({ name, lmx = ['lmx'] }: Host, program: string): string {
  const command = lmx.slice(lmx[0] === 'env' && lmx[1]?.startsWith('PATH=') ? 2 : 0);
  const withPath = shellWord(`env PATH=FOLDERS:/usr/bin:/bin ${shellLine(command)}`);
  return (
    `If ${program} is installed there, only your login shell may have it on PATH. With the folders of lmx, node ` +
    `and tmux as FOLDERS, run: lmx host add ${name} --lmx ${withPath}`
  );
}

/** The host's own error only suggests installing tmux, which it often has already. */
export function explainHostError(host: Host, error: LeasemuxError): LeasemuxError {
  if (error.code !== 'tmux_unavailable' || !error.message.includes('not on PATH')) return error;
  return new LeasemuxError(
    error.code,
    `tmux is not installed on the host ${host.name}, or not on PATH there.`,
    `${error.hint}. ${pathHint(host, 'tmux')}`,
    error.details,
  );
}

/** Explains why a connection ended before the handshake. */
export function explainFailure(host: Host, status: number | null, stderr: string): LeasemuxError {
  const manualCommand = shellLine(host.via ?? ['ssh', host.destination]);
  if (/HOST IDENTIFICATION HAS CHANGED|host key .* has changed/i.test(stderr)) {
    return unreachable(
      host,
      'its host key has changed',
      `Find out why before you trust the new key. For details, run: ${manualCommand}`,
    );
  }
  if (/Host key verification failed/.test(stderr)) {
    return unreachable(
      host,
      'its host key is unknown',
      `Connect once manually and check the fingerprint. Run: ${manualCommand}`,
    );
  }
  if (/Permission denied \(/.test(stderr)) {
    return unreachable(
      host,
      'it accepted no key, and leasemux cannot ask for a password',
      `Set up a key with ssh-copy-id and ssh-add, so that this works without a prompt: ${manualCommand}`,
    );
  }
  if (status === 127 && /\bnode\W*: (No such file|(command )?not found)/.test(stderr))
    return unreachable(host, 'lmx is installed there, but node is not on PATH', pathHint(host, 'Node'));
  if (status === 127) {
    return unreachable(
      host,
      'lmx was not found there',
      `Install leasemux there, or set the command that starts it. Run: lmx host add ${host.name} --lmx PATH`,
    );
  }
  if (status === 0 || /command .serve./.test(stderr))
    return versionMismatch(host, 'its lmx is not compatible with this version');
  return unreachable(
    host,
    stderr.split('\n').at(-1)?.replace(/\.$/, '') || 'the connection closed',
    `Check that this works: ${manualCommand}`,
  );
}

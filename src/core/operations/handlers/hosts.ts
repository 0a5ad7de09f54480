import { type Host, hostNamed, readHosts, splitWords } from '../../config/hosts.js';
import { updatePreference } from '../../config/preferences-writer.js';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';

export const list = ({ paths }: Call): { hosts: Host[] } => ({ hosts: readHosts(paths) });

function parseArgv(flag: string, line: string | undefined): string[] | undefined {
  const words = line === undefined ? undefined : splitWords(line);
  if (words === undefined || (words?.length && words.every(Boolean))) return words;
  throw new LeasemuxError(
    'bad_input',
    `${flag} must be a command line with balanced quotes and no empty words.`,
    "For example: --via 'docker exec -i web'",
  );
}

/** Replaces one host's entry, and returns the previous entry. */
async function replaceHost(
  call: Call,
  name: string,
  update: (previous: object | undefined) => object | undefined,
): Promise<object | undefined> {
  call.note({ detail: name });
  let previous: object | undefined;
  await updatePreference(call, 'hosts', (stored) => {
    const hosts = new Map<string, object | undefined>(Object.entries(stored ?? {}));
    previous = hosts.get(name);
    return Object.fromEntries(hosts.set(name, update(previous)));
  });
  return previous;
}

/** For an existing host, changes only the given fields. */
export async function add(
  call: Call,
  input: { name: string; destination?: string; via?: string; lmx?: string },
): Promise<{ outcome: 'added' | 'updated'; host: Host }> {
  const { name, destination } = input;
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_.@-]{0,63}$/u.test(name) || /^-|\s/.test(destination ?? '')) {
    throw new LeasemuxError(
      'bad_input',
      'Invalid host: the name may contain letters, digits and _ . @ -, and the destination must be valid for ssh.',
      'For example: lmx host add build me@build.example.com',
    );
  }
  const [via, lmx] = [parseArgv('--via', input.via), parseArgv('--lmx', input.lmx)];
  const given = {
    ...(destination && { destination, via: undefined }),
    ...(via && { via }),
    ...(lmx && { lmx }),
  };
  const previous = await replaceHost(call, name, (stored) => ({ ...stored, ...given }));
  return { outcome: previous ? 'updated' : 'added', host: hostNamed(call.paths, name) };
}

export async function remove(
  call: Call,
  { name }: { name: string },
): Promise<{ outcome: 'removed' | 'not_found' }> {
  return { outcome: (await replaceHost(call, name, () => undefined)) ? 'removed' : 'not_found' };
}

import { type Host, hostNamed, readHosts, splitWords } from '../../config/hosts.js';
import { updatePreference } from '../../config/preferences-writer.js';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';

export const list = ({ paths }: Call): { hosts: Host[] } => ({ hosts: readHosts(paths) });

function argvOf(flag: string, line: string | undefined): string[] | undefined {
  const words = line === undefined ? undefined : splitWords(line);
  if (words === undefined || (words?.length && words.every(Boolean))) return words;
  throw new LeasemuxError(
    'bad_input',
    `${flag} must be a command's words, with its quotes closed.`,
    "For example: --via 'docker exec -i web'",
  );
}

/** Replaces one host's entry, and returns what it was. */
async function replaceHost(
  call: Call,
  name: string,
  revise: (earlier: object | undefined) => object | undefined,
): Promise<object | undefined> {
  call.note({ detail: name });
  let earlier: object | undefined;
  await updatePreference(call, 'hosts', (stored) => {
    const hosts = new Map<string, object | undefined>(Object.entries(stored ?? {}));
    earlier = hosts.get(name);
    return Object.fromEntries(hosts.set(name, revise(earlier)));
  });
  return earlier;
}

/** Adding a host again changes only what is given. */
export async function add(
  call: Call,
  input: { name: string; destination?: string; via?: string; lmx?: string },
): Promise<{ outcome: 'added' | 'updated'; host: Host }> {
  const { name, destination } = input;
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_.@-]{0,63}$/u.test(name) || /^-|\s/.test(destination ?? '')) {
    throw new LeasemuxError(
      'bad_input',
      'A host has a name of letters, digits and _ . @ -, and a destination as ssh takes it.',
      'For example: lmx host add build me@build.example.com',
    );
  }
  const [via, lmx] = [argvOf('--via', input.via), argvOf('--lmx', input.lmx)];
  const given = {
    ...(destination && { destination, via: undefined }),
    ...(via && { via }),
    ...(lmx && { lmx }),
  };
  const earlier = await replaceHost(call, name, (stored) => ({ ...stored, ...given }));
  return { outcome: earlier ? 'updated' : 'added', host: hostNamed(call.paths, name) };
}

export async function remove(
  call: Call,
  { name }: { name: string },
): Promise<{ outcome: 'removed' | 'not_found' }> {
  return { outcome: (await replaceHost(call, name, () => undefined)) ? 'removed' : 'not_found' };
}

// A profile's `network` key: true, false, or lists of hosts.
import { limits } from '../limits.js';
import { parseHostEntry } from './host-entry.js';
import { byType } from './json-schema.js';
import { toggle, word } from './layout/readers.js';
import { about, fields, list, refined, schemaOf, ValidationError, withSchema } from './yaml-reader.js';

function hintFor(text: string): string {
  if (text === '*') return 'To allow every host, write `network: true`. ';
  if (/\/\d+$/.test(text)) return 'Address ranges are not supported, so list each address. ';
  if (text.includes('/')) return 'Leave out the scheme and the path. ';
  return /[\s,]/.test(text) ? 'Write one host in each item. ' : '';
}

const host = refined(word, (text, path) => {
  if (parseHostEntry(text)) return text;
  throw new ValidationError(
    path,
    "must be a host such as example.com, '*.example.com' or 10.0.0.5, with an optional :port",
    hintFor(text),
  );
});

const hostEntries = refined(list(host), (entries, path) => {
  if (entries.length <= limits.hostEntries) return entries;
  throw new ValidationError(path, `has more than ${limits.hostEntries} hosts`, "Use '*.' patterns. ");
});

const hostLists = fields({
  allow: about(
    'Hosts that it may reach: names, `*.` patterns or addresses, with an optional port.',
    hostEntries,
  ),
  deny: about('Hosts that are always refused, even if `allow` matches them.', hostEntries),
  ask: about('Set to true to be asked about any other host. Otherwise it is refused.', toggle),
});

export const network = withSchema<boolean | ReturnType<typeof hostLists>>(
  byType('object', schemaOf(hostLists), schemaOf(toggle)),
  (value, path) => {
    if (Array.isArray(value))
      throw new ValidationError(path, 'must be true, false or a mapping', 'Put the hosts under `allow`. ');
    return (value instanceof Map ? hostLists : toggle)(value, path);
  },
);

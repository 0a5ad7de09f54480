import { LeasemuxError } from '../errors.js';
import { didYouMean } from '../format/suggest.js';
import type { Paths } from '../system/environment.js';
import { preferencesPath, readStoredPreferences } from './preferences.js';
import { listOf, name as nonEmpty } from './validators.js';

export interface Host {
  name: string;
  destination: string;
  /** The command to connect with, instead of `ssh DESTINATION`. */
  via?: string[];
  /** The command that starts lmx on the host. */
  lmx?: string[];
}

/** Splits a line as a shell does, handling only quotes and backslashes. Returns null for an unclosed quote. */
export function splitWords(line: string): string[] | null {
  const word = /(?:'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^]|[^\s'"\\])+/g;
  if (line.replace(word, '').trim() !== '') return null;
  const unquoted = (_: string, single?: string, double?: string, escaped?: string) =>
    single ?? escaped ?? (double ?? '').replace(/\\(["\\$`])/g, '$1');
  return (line.match(word) ?? []).map((text) =>
    text.replace(/'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])/g, unquoted),
  );
}

export function readHosts(paths: Paths): Host[] {
  const { hosts } = readStoredPreferences(paths);
  const invalid = (key: string, expected: string) =>
    new LeasemuxError(
      'config_invalid',
      `${preferencesPath(paths)}: ${key} must be ${expected}.`,
      'Fix the file and retry.',
    );
  if (Array.isArray(hosts) || typeof (hosts ?? {}) !== 'object') throw invalid('hosts', 'an object');
  return Object.entries((hosts ?? {}) as Record<string, Record<string, unknown> | null>).map(
    ([name, stored]) => {
      const argv = (key: string) => {
        const given = stored?.[key];
        const words =
          given === undefined
            ? undefined
            : listOf(nonEmpty).parse(typeof given === 'string' ? splitWords(given) : given);
        if (given !== undefined && !words?.length) throw invalid(`hosts.${name}.${key}`, 'a list of words');
        return words;
      };
      const destination = nonEmpty.parse(stored?.destination ?? name);
      if (!destination || typeof stored !== 'object')
        throw invalid(`hosts.${name}`, 'an object with a destination');
      return { name, destination, via: argv('via'), lmx: argv('lmx') };
    },
  );
}

export function hostNamed(paths: Paths, name: string): Host {
  const hosts = readHosts(paths);
  const host = hosts.find((one) => one.name === name);
  if (host) return host;
  throw new LeasemuxError(
    'not_found',
    `There is no host "${name}".`,
    `${didYouMean(
      name,
      hosts.map((one) => one.name),
    )}To add it, run: lmx host add`,
  );
}

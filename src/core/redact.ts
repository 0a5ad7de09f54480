import { shellLine } from './format/text.js';

// These are plain lists because the shell hooks must match them too, without these regular expressions.

/** A name that contains one of these, ignoring case, is treated as secret. */
export const secretParts = [
  'key',
  'token',
  'secret',
  'password',
  'passwd',
  'passphrase',
  'credential',
  'authorization',
];

/** These count only with no letter on either side: PAT matches, but PATH does not. */
export const secretWholeWords = ['pass', 'pwd', 'pat', 'auth'];

const MASK = '***';
const secretWord = `${secretParts.join('|')}|(?<![a-z])(?:${secretWholeWords.join('|')})(?![a-z])`;

/** Whether a variable's name suggests that it holds a secret. */
export function isSecretName(name: string): boolean {
  return !['PWD', 'SSH_AUTH_SOCK'].includes(name) && new RegExp(secretWord, 'i').test(name);
}

// The length is bounded so that a long command cannot make the search quadratic.
const secretName = String.raw`(?:${secretWord})[\w.-]{0,40}`;
const value = String.raw`(?:"[^"]*"|'[^']*'|[^\s'";&|]+)`;

// In each pattern, the first group is kept and the rest is the secret.
const crossWordPatterns = [
  /((?<!\S)(?:-u|--user)[ =]["']?[^\s:]+:)[^\s'"]+/g,
  new RegExp(String.raw`(\b(?:mysql\w*|mariadb)\b[^;&|\n]{0,200}? -p|\bsshpass +-p *)${value}`, 'g'),
];

const secretPatterns = [
  /(\b(?:bearer|basic) +)[\w.~+/=-]{6,}/gi,
  new RegExp(String.raw`(${secretName}["']?(?:=|: *)(?:token +)?)(?!(?:bearer|basic) \*)${value}`, 'gi'),
  new RegExp(String.raw`((?<!\S)--?[\w-]{0,40}${secretName} +)(?!-)${value}`, 'gi'),
  new RegExp(String.raw`(\bset(?: +-\w+){0,8} +\w{0,40}${secretName} +)${value}`, 'gi'),
  /(:\/\/[^\s:/@]*:)[^\s/]+(?=@)/g,
  ...crossWordPatterns,
  /()\b(?:sk-|sk_|rk_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|AKIA|ASIA|AIza|eyJ)[\w.-]{12,}/g,
  /(-----BEGIN [A-Z ]*PRIVATE KEY-----)[^]*?(?=-----END|$)/g,
];

/**
 * Masks text that looks like a secret. This is a heuristic: a secret that matches no pattern is left as it
 * is.
 */
export function maskSecrets(text: string): string {
  return secretPatterns.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), text);
}

export const isMasked = (text: string) => text.includes(MASK);

/**
 * Formats an argv as one masked line. Words are masked first, because quoting would hide where a secret ends.
 */
export function maskedLine(argv: readonly string[]): string {
  const words = argv.map((word, index) => {
    const [, name] = /^([\w-]+)=/.exec(word) ?? [];
    const previous = argv[index - 1] ?? '';
    if (name && isSecretName(name) && !/^-\w*c$/.test(previous)) return `${name}=${MASK}`;
    return /^-[\w-]+$/.test(previous) && isSecretName(previous) && !word.startsWith('-')
      ? MASK
      : maskSecrets(word);
  });
  // Some secrets can be recognised only from the neighbouring words, as in `-u name:password`.
  return crossWordPatterns.reduce(
    (masked, pattern) => masked.replace(pattern, `$1${MASK}`),
    shellLine(words),
  );
}

/** The arguments that can be stored. One that looks like a secret is left out, with the option that it belongs to. */
export function withoutSecrets(args: readonly string[]): string[] {
  const isClean = (words: readonly string[]) => maskedLine(words) === shellLine(words);
  const groups: string[][] = [];
  for (const [index, arg] of args.entries()) {
    const isValue = /^-[\w-]+$/.test(args[index - 1] ?? '') && !arg.startsWith('-');
    if (isValue) groups.at(-1)?.push(arg);
    else groups.push([arg]);
  }
  const kept = groups.filter(isClean).flat();
  return isClean(kept) ? kept : [];
}

/** Shorter values would also match ordinary text. */
const MIN_SECRET_LENGTH = 4;

/** The strings to redact, longest first: each value, and each line of a multi-line value. */
export function redactionStrings(values: readonly string[]): string[] {
  const strings = values.flatMap((value) => [value, ...value.split(/\r?\n/)]);
  return [...new Set(strings)]
    .filter(({ length }) => length >= MIN_SECRET_LENGTH)
    .sort((a, b) => b.length - a.length);
}

/** Returns a copy of `data` with `values` masked in every string. */
export function redact<T>(data: T, values: readonly string[]): T {
  if (values.length === 0) return data;
  const strings = redactionStrings(values);
  const mask = (_: string, part: unknown) =>
    typeof part === 'string' ? strings.reduce((text, secret) => text.replaceAll(secret, MASK), part) : part;
  return JSON.parse(JSON.stringify(data), mask) as T;
}

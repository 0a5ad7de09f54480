// Plain lists, because a shell has to match them without our regular expressions.

/** These make a name a secret's wherever they are in it, in any case. */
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

/** These do so only with no letter on either side: PAT, but not PATH. */
export const secretWholeWords = ['pass', 'pwd', 'pat', 'auth'];
import { shellLine } from './format/text.js';

const MASK = '***';
const secretWord = `${secretParts.join('|')}|(?<![a-z])(?:${secretWholeWords.join('|')})(?![a-z])`;

/** Whether a variable's name suggests that it holds a secret. */
export function isSecretName(name: string): boolean {
  return !['PWD', 'SSH_AUTH_SOCK'].includes(name) && new RegExp(secretWord, 'i').test(name);
}

// Bounded, so that a long command cannot make the search quadratic.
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

/** Masks what looks like a secret. A secret that looks like nothing special stays. */
export function maskSecrets(text: string): string {
  return secretPatterns.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), text);
}

export const isMasked = (text: string) => text.includes(MASK);

/** An argv as one masked line. Each word is masked before quoting can hide where its secret ends. */
export function maskedLine(argv: readonly string[]): string {
  const words = argv.map((word, index) => {
    const [, name] = /^([\w-]+)=/.exec(word) ?? [];
    const previous = argv[index - 1] ?? '';
    if (name && isSecretName(name) && !/^-\w*c$/.test(previous)) return `${name}=${MASK}`;
    return /^-[\w-]+$/.test(previous) && isSecretName(previous) && !word.startsWith('-')
      ? MASK
      : maskSecrets(word);
  });
  // Some secrets show only beside other words, as in `-u name:password`.
  return crossWordPatterns.reduce(
    (masked, pattern) => masked.replace(pattern, `$1${MASK}`),
    shellLine(words),
  );
}

/** Shorter values would be found in ordinary text. */
const MIN_SECRET_LENGTH = 4;

/** What to look for: each value, and each line of one that has several. The longest first. */
export function redactionStrings(values: readonly string[]): string[] {
  const needles = values.flatMap((value) => [value, ...value.split(/\r?\n/)]);
  return [...new Set(needles)]
    .filter(({ length }) => length >= MIN_SECRET_LENGTH)
    .sort((a, b) => b.length - a.length);
}

/** `data` with these values masked wherever they stand in its text. */
export function redact<T>(data: T, values: readonly string[]): T {
  if (values.length === 0) return data;
  const needles = redactionStrings(values);
  const mask = (_: string, part: unknown) =>
    typeof part === 'string' ? needles.reduce((text, needle) => text.replaceAll(needle, MASK), part) : part;
  return JSON.parse(JSON.stringify(data), mask) as T;
}

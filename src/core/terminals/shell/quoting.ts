export const hookedShells = ['bash', 'zsh', 'fish'] as const;
export type HookedShell = (typeof hookedShells)[number];

export function asHookedShell(name: string | null): HookedShell | undefined {
  return hookedShells.find((shell) => shell === name);
}

function escapeBytes(character: string, prefix: string): string {
  if (character === '\n') return '\\n';
  if (character === '\t') return '\\t';
  return Array.from(Buffer.from(character), (byte) => prefix + byte.toString(16).padStart(2, '0')).join('');
}

/**
 * Quotes `text` as a single word on one line, which a line editor accepts literally. If `utf8` is false, the
 * result is ASCII.
 */
export function quoteFor(shell: HookedShell, text: string, utf8 = true): string {
  const unprintable = utf8 ? /\p{Cc}/gu : /[^ -~]/gu;
  if (shell === 'fish') {
    const escaped = text
      .replace(/['\\]/g, '\\$&')
      .replace(unprintable, (character) => `'${escapeBytes(character, '\\X')}'`);
    return `'${escaped}'`;
  }
  if (!text.includes("'") && text.search(unprintable) === -1) return `'${text}'`;
  // History expansion does not recognize $'...' quoting, so ' and ! must be escaped.
  const escape = (character: string) => escapeBytes(character, '\\x');
  return `$'${text.replaceAll('\\', '\\\\').replace(/['!]/g, escape).replace(unprintable, escape)}'`;
}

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

/** One word on one line, which a line editor takes as it is. Without UTF-8, it is all ASCII. */
export function quoteFor(shell: HookedShell, text: string, utf8 = true): string {
  const unprintable = utf8 ? /\p{Cc}/gu : /[^ -~]/gu;
  if (shell === 'fish') {
    const escaped = text
      .replace(/['\\]/g, '\\$&')
      .replace(unprintable, (character) => `'${escapeBytes(character, '\\X')}'`);
    return `'${escaped}'`;
  }
  if (!text.includes("'") && text.search(unprintable) === -1) return `'${text}'`;
  // History expansion does not know these quotes, so neither ' nor ! may appear in them.
  const escape = (character: string) => escapeBytes(character, '\\x');
  return `$'${text.replaceAll('\\', '\\\\').replace(/['!]/g, escape).replace(unprintable, escape)}'`;
}

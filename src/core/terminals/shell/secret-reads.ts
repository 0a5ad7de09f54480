/** Turns echo off in bash, zsh or fish. */
const hidesInput = /\bread\b[^;&|\n]*\s(-[a-zA-Z]*s|--silent\b)|\bstty\s+-echo\b/;

/**
 * The variables into which a command may read a password, as `read -s p` does. It may name too many, which only
 * keeps those out of the saved state.
 */
export function secretlyReadVariables(command: string): string[] {
  if (!hidesInput.test(command)) return [];
  // Quoted text is a prompt, but zsh writes the variable before it: 'p?Password: '.
  const unquoted = command.replace(/(['"])(?:(\w+)\?)?.*?\1/g, ' $2 ');
  const words = Array.from(unquoted.matchAll(/\bread\b([^;&|\n]*)/g), ([, rest = '']) => rest.split(/\s+/));
  return ['REPLY', ...words.flat().flatMap((word) => /^[a-zA-Z_]\w*(?=\?|$)/.exec(word) ?? [])];
}

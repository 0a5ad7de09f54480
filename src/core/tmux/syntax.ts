/** One tmux command: its name and arguments, unquoted. */
export type Command = readonly string[];

/** The arguments of one tmux client that runs `commands` in order. */
export function toArgv(commands: readonly Command[]): string[] {
  return commands.flatMap((command, index) => [
    ...(index > 0 ? [';'] : []),
    // tmux would treat a trailing `;` as a command separator.
    ...command.map((argument) => argument.replace(/;$/, '\\;')),
  ]);
}

/** Quotes one word for tmux's command language. */
function quote(word: string): string {
  if (/^[\w@./:+-]+$/.test(word)) return word;
  if (!/['\x00-\x1f\x7f-\x9f]/.test(word)) return `'${word}'`;
  const escaped = word
    .replace(/["$\\]|^~/g, '\\$&')
    .replace(/[\x00-\x1f\x7f]/g, (control) => `\\${control.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return `"${escaped}"`;
}

/** Serialises commands into one argument, for a command that runs others, such as `if` or `set-hook`. */
export function script(commands: readonly Command[]): string {
  return commands.map((command) => command.map(quote).join(' ')).join(' ; ');
}

/** A line of a tmux script that sets a global variable which only formats can read. */
export const hiddenAssignment = (name: string, value: string) => `%hidden ${name}=${quote(value)}`;

/** Escapes `text` for an argument in which tmux expands formats, such as `-c`, `-n` and `-s`. */
export function literal(text: string): string {
  // tmux leaves a run of # before [ unchanged, because it may start a style.
  return text.replace(/#+(?![#[])/g, '$&$&');
}

export function when(
  condition: string,
  then: readonly Command[],
  otherwise: readonly Command[] = [],
  target?: string,
): Command {
  const branches = [script(then), ...(otherwise.length > 0 ? [script(otherwise)] : [])];
  return ['if', '-F', ...(target ? ['-t', target] : []), condition, ...branches];
}

export const isSet = (name: string) => `#{!=:#{${name}},}`;
export const equal = (left: string, right: string) => `#{==:${left},${right}}`;
export const both = (left: string, right: string) => `#{&&:${left},${right}}`;

/**
 * A format that is true while each variable has the given value. Values are not escaped, so never pass user
 * input.
 */
export function unchanged(values: Readonly<Record<string, string | number>>): string {
  const names = Object.keys(values).map((name) => `#{${name}}`);
  return equal(names.join('/'), Object.values(values).join('/'));
}

export const isPlain = (value: string) => /^[\w%$@.-]*$/.test(value);

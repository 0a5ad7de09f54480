/** One tmux command: its name and arguments, unquoted. */
export type Command = readonly string[];

/** The arguments of one tmux client that runs `commands` in order. */
export function toArgv(commands: readonly Command[]): string[] {
  return commands.flatMap((command, index) => [
    ...(index > 0 ? [';'] : []),
    // tmux would take a last `;` for the end of the command.
    ...command.map((argument) => argument.replace(/;$/, '\\;')),
  ]);
}

/** One word of tmux's own command language. */
function quote(word: string): string {
  if (/^[\w@./:+-]+$/.test(word)) return word;
  if (!/['\x00-\x1f\x7f-\x9f]/.test(word)) return `'${word}'`;
  const escaped = word
    .replace(/["$\\]|^~/g, '\\$&')
    .replace(/[\x00-\x1f\x7f]/g, (control) => `\\${control.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return `"${escaped}"`;
}

/** Commands as the single argument of a command that runs others. */
export function script(commands: readonly Command[]): string {
  return commands.map((command) => command.map(quote).join(' ')).join(' ; ');
}

/** A line of a tmux script that sets a global variable which only formats can read. */
export const hiddenAssignment = (name: string, value: string) => `%hidden ${name}=${quote(value)}`;

/** `text` for an argument in which tmux expands formats, such as `-c`, `-n` and `-s`. */
export function literal(text: string): string {
  // tmux passes a run of # before [ through untouched, for the sake of styles.
  return text.replace(/#+(?![#[])/g, '$&$&');
}

export function when(
  condition: string,
  then: readonly Command[],
  otherwise: readonly Command[] = [],
): Command {
  return ['if', '-F', condition, script(then), ...(otherwise.length > 0 ? [script(otherwise)] : [])];
}

export const isSet = (name: string) => `#{!=:#{${name}},}`;
export const equal = (left: string, right: string) => `#{==:${left},${right}}`;
export const both = (left: string, right: string) => `#{&&:${left},${right}}`;

/** True while each variable has the value given. The values come from tmux, never from a user. */
export function unchanged(values: Readonly<Record<string, string | number>>): string {
  const names = Object.keys(values).map((name) => `#{${name}}`);
  return equal(names.join('/'), Object.values(values).join('/'));
}

export const isPlain = (value: string) => /^[\w%$@.-]*$/.test(value);

import { isOneWord, knownStart, literal, type Token } from './tokens.js';

export interface Options {
  given: { name: string; value?: Token }[];
  operands: readonly Token[];
  /** False if an unknown option or an expansion makes it unclear where the operands start. */
  certain: boolean;
}

/**
 * Parses leading options like getopt. `known` is a space-separated list in which `-u=` takes a value, and
 * `-i?` takes a value only if it is attached.
 */
export function readOptions(args: readonly Token[], known: string): Options {
  const specs = new Set(known.split(/\s+/));
  const given: Options['given'] = [];
  let certain = true;
  let next = 0;

  const take = (name: string, attached?: Token) => {
    const value = attached ?? (specs.has(`${name}=`) ? args[next++] : undefined);
    certain &&= ['', '=', '?'].some((kind) => specs.has(name + kind)) && (!value || isOneWord(value));
    given.push({ name, value });
  };

  for (let arg = args[next]; arg && knownStart(arg).startsWith('-'); arg = args[next]) {
    next++;
    if (arg.text === '--') break;
    const [, long] = /^(--[^=]+)=/.exec(knownStart(arg)) ?? [];
    if (long) take(long, after(arg, long.length + 1));
    else if (arg.unknown) certain = false;
    else if (arg.text === '-' || arg.text.startsWith('--')) take(arg.text);
    else {
      for (let at = 1; at < arg.text.length; at++) {
        const name = `-${arg.text.charAt(at)}`;
        const attached = at + 1 < arg.text.length && (specs.has(`${name}=`) || specs.has(`${name}?`));
        take(name, attached ? after(arg, at + 1) : undefined);
        if (attached) break;
      }
    }
  }
  return { given, operands: args.slice(next), certain };
}

/** The token without its first `length` characters, which must be in its known prefix. */
export function after({ text, unknown }: Token, length: number): Token {
  const rest = literal(text.slice(length));
  return unknown ? { ...rest, unknown: { ...unknown, start: unknown.start.slice(length) } } : rest;
}

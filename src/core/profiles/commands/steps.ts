import type { Dialect } from './dialects.js';
import type { Token } from './tokens.js';

/** One effect of a command line: it runs a command, runs a script, or does something we cannot analyse. */
export type Step =
  | { kind: 'run'; tokens: readonly Token[] }
  | { kind: 'script'; text: string; dialect: Dialect }
  | { kind: 'uncertain'; reason: string; about?: string; onlyUnderAllow?: boolean; onlyIn?: Dialect };

/** What a known program does with its arguments. */
export interface Behaviour {
  steps: Step[];
  /** True if it has no effect besides its steps, so it does not need to be on an allow list. */
  transparent?: boolean;
}

export const run = (tokens: readonly Token[]): Step => ({ kind: 'run', tokens });

export const uncertain = (reason: string, about?: string): Step => ({ kind: 'uncertain', reason, about });

export function script(tokens: readonly Token[], dialect: Dialect): Step {
  if (tokens.some((token) => token.unknown)) return uncertain('its commands are not known until it runs');
  return { kind: 'script', text: tokens.map(({ text }) => text).join(' '), dialect };
}

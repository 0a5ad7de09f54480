import type { Dialect } from './dialects.js';
import type { Token } from './tokens.js';

/** Something that a line or a program goes on to do. */
export type Step =
  | { kind: 'run'; tokens: readonly Token[] }
  | { kind: 'script'; text: string; dialect: Dialect }
  | { kind: 'doubt'; reason: string; about?: string; onlyUnderAllow?: boolean; onlyIn?: Dialect };

/** What is known of a program, given its arguments. */
export interface Behaviour {
  steps: Step[];
  /** It does nothing but its steps, so an allow list need not name it. */
  transparent?: boolean;
}

export const run = (tokens: readonly Token[]): Step => ({ kind: 'run', tokens });

export const uncertain = (reason: string, about?: string): Step => ({ kind: 'doubt', reason, about });

export function script(tokens: readonly Token[], dialect: Dialect): Step {
  if (tokens.some((token) => token.unknown)) return uncertain('its commands are not known until it runs');
  return { kind: 'script', text: tokens.map(({ text }) => text).join(' '), dialect };
}

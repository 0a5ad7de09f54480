import { basename } from 'node:path';
import { hashHex } from '../system/digest.js';

export const workspaceKey = (root: string) => hashHex(root, 32);

/** Readable, and safe in a tmux target, a shell and an address. */
export function safeName(text: string, fallback: string): string {
  const words =
    text.normalize('NFC').match(/[\p{L}\p{N}_](?:[\p{L}\p{N}_-]|(?!\p{Variation_Selector})\p{M})*/gu) ?? [];
  return Array.from(words.join('-')).slice(0, 40).join('').replace(/-+$/, '') || fallback;
}

/** The names that a root may have, the best first. */
export function candidateNames(root: string, key: string): string[] {
  const base = safeName(basename(root), 'workspace');
  return [base, ...[4, 8, 16, 32].map((digits) => `${base}-${key.slice(0, digits)}`)];
}

import { basename } from 'node:path';
import { hashHex } from '../system/digest.js';

export const workspaceKey = (root: string) => hashHex(root, 32);

/** Returns a readable name that is safe in a tmux target, a shell command and an address. */
export function safeName(text: string, fallback: string): string {
  const words =
    text.normalize('NFC').match(/[\p{L}\p{N}_](?:[\p{L}\p{N}_-]|(?!\p{Variation_Selector})\p{M})*/gu) ?? [];
  return Array.from(words.join('-')).slice(0, 40).join('').replace(/-+$/, '') || fallback;
}

/** Possible workspace names for a root, in order of preference. */
export function candidateNames(root: string, key: string): string[] {
  const base = safeName(basename(root), 'workspace');
  return [base, ...[4, 8, 16, 32].map((digits) => `${base}-${key.slice(0, digits)}`)];
}

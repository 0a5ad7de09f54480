import { basename } from 'node:path';
import { hashHex } from '../system/digest.js';

/** A root can have several workspaces: its own, and one for each named project that starts there. */
export interface WorkspaceIdentity {
  key: string;
  root: string;
}

/** The key of the root's own workspace. */
export const workspaceKey = (root: string) => hashHex(root, 32);

export const projectKey = (root: string, { tool, name }: { tool: string; name: string }) =>
  hashHex([root, tool, name].join('\0'), 32);

/** Whether this is a named project's workspace, which its root alone does not identify. */
export const isProjectWorkspace = ({ key, root }: { key: string | null; root: string | null }) =>
  key !== null && root !== null && key !== workspaceKey(root);

/**
 * The key of the workspace that a directory stands for: its own, unless the only one there is a project's.
 * `records` are those of the store.
 */
export function defaultKey(
  root: string,
  records: readonly (WorkspaceIdentity & { closed: boolean })[],
): string {
  const [only, ...others] = records.filter((record) => record.root === root && !record.closed);
  return only && others.length === 0 ? only.key : workspaceKey(root);
}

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

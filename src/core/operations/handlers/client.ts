// Operations on the tmux client that displays the TUI.
import type { Call } from '../../context.js';
import { copyToClipboard } from '../../system/clipboard.js';
import { fillBuffer, latestClient } from '../../tmux/attach.js';
import { enclosingSocket } from '../../tmux/socket.js';

export async function identify({ env, tmux }: Call): Promise<{ client: string | null }> {
  return { client: enclosingSocket(env) === tmux.socket.path ? await latestClient(tmux, env) : null };
}

export async function copy(
  call: Call,
  { text }: { text: string },
): Promise<{ buffer: boolean; clipboard: boolean }> {
  const { client } = await identify(call);
  const buffer = await fillBuffer(call.tmux, text, client);
  const copied = await copyToClipboard(text, call.env);
  return { buffer, clipboard: copied || (buffer && client !== null) };
}

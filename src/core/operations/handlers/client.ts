// Operations on the tmux client that displays the TUI.
import type { Call } from '../../context.js';
import { copyThroughTerminal, copyToClipboard } from '../../system/clipboard.js';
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
  const buffer = await fillBuffer(call.tmux, text);
  // A client's name is the path of its terminal.
  const clipboard =
    (await copyToClipboard(text, call.env)) || (client !== null && (await copyThroughTerminal(text, client)));
  return { buffer, clipboard };
}

import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { maskSecrets } from '../../secrets.js';
import { outOfReach } from '../../terminals/headless/distant-terminal.js';
import { parseKeys } from '../../terminals/keys.js';
import { read as readScreen } from '../../terminals/read.js';
import { type Page, readPage, replyBounds } from '../../terminals/run/paging.js';
import { checkText, send as sendMessage, type SendOutcome } from '../../terminals/send.js';
import { TmuxTerminal } from '../../terminals/tmux-terminal.js';
import { attachClient, switchClient } from '../../tmux/attach.js';
import type { CaptureOptions } from '../../tmux/capture.js';
import { enclosingSocket } from '../../tmux/socket.js';
import {
  activeTerminal,
  type Aim,
  find,
  terminalToChange,
  terminalToView,
} from '../../workspaces/resolve.js';

const EXCERPT_CHARACTERS = 80;

interface SendInput extends Aim {
  text?: string;
  keys?: string;
  enter?: boolean;
  fence?: number;
  force?: boolean;
}

export async function send(call: Call, input: SendInput): Promise<{ outcome: SendOutcome }> {
  const { text = '', enter = true, fence } = input;
  const keys = input.keys === undefined ? (enter ? ['Enter'] : []) : parseKeys(input.keys);
  if (input.text === undefined && input.keys === undefined) {
    throw new LeasemuxError(
      'bad_input',
      'There is nothing to send.',
      'Give text, --stdin or --keys. For a bare Enter: --keys Enter',
    );
  }
  call.note({ length: Buffer.byteLength(text) });
  checkText(text);
  if (text && call.preferences().journal_excerpts) {
    // Masked before it is cut, because half a secret no longer looks like one.
    call.note({
      excerpt: Array.from(maskSecrets(text.slice(0, 4096)))
        .slice(0, EXCERPT_CHARACTERS)
        .join(''),
    });
  }
  return { outcome: await sendMessage(call, await terminalToChange(call, input), { text, keys, fence }) };
}

export async function read(call: Call, input: Aim & CaptureOptions & { cursor?: string }): Promise<Page> {
  const terminal = await terminalToView(call, input);
  return input.cursor === undefined
    ? readScreen(terminal, input, replyBounds)
    : readPage(terminal, input.cursor, replyBounds);
}

export async function attach(call: Call, aim: Aim): Promise<{ outcome: 'switched' | 'detached' }> {
  const found = await find(call, aim);
  const terminal = activeTerminal(found);
  if (!(terminal instanceof TmuxTerminal)) throw outOfReach(terminal.address);
  if (enclosingSocket(call.env) === call.tmux.socket.path) {
    await switchClient(call.tmux, found.survey.snapshot, terminal.pane, call.env);
    return { outcome: 'switched' };
  }
  if (!process.stdin.isTTY) {
    throw new LeasemuxError(
      'bad_input',
      'There is no terminal to attach from.',
      'Run it in a terminal, or use lmx read and lmx send.',
    );
  }
  await attachClient(call.tmux, terminal.pane, call.signal);
  return { outcome: 'detached' };
}

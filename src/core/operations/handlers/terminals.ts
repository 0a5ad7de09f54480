import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { isAgent } from '../../leases/lease-state.js';
import { retryAfterApproval } from '../../profiles/approval-retry.js';
import { requireTerminalToAttach } from '../../system/tty.js';
import { ownedByAnotherProcess } from '../../terminals/backends/foreign-pty.js';
import { TmuxTerminal } from '../../terminals/backends/tmux.js';
import { parseKeys } from '../../terminals/input/keys.js';
import { awaitStartupCommands } from '../../terminals/input/readiness.js';
import { checkText, send as sendMessage } from '../../terminals/input/send.js';
import { read as readScreen } from '../../terminals/read.js';
import { boundsFor, type Page, readPage } from '../../terminals/run/paging.js';
import { markViewed } from '../../terminals/status/status.js';
import { attachClient, switchClient } from '../../tmux/attach.js';
import type { CaptureOptions } from '../../tmux/capture.js';
import { enclosingSocket } from '../../tmux/socket.js';
import type { SendResult } from '../../workspaces/queue/add.js';
import {
  activeTerminal,
  type TargetRef,
  resolveTarget,
  terminalToChange,
  terminalToView,
} from '../../workspaces/resolve.js';
import { isPrivateSend, noteText } from '../../workspaces/send-notes.js';

const ALTERNATE_SCREEN_NOTE =
  "This program uses the alternate screen, so text that has scrolled off it cannot be read. For a coding agent's whole answer, use lmx answer or sys_agent_answer.";

interface SendInput extends TargetRef {
  text?: string;
  keys?: string;
  enter?: boolean;
  fence?: number;
  force?: boolean;
  wait?: number;
  whenIdle?: boolean;
}

export async function send(call: Call, input: SendInput): Promise<SendResult> {
  const { text = '', enter = true, fence, force } = input;
  if (force && isAgent(call.actor))
    throw new LeasemuxError('not_allowed', 'Only the user may use --force.', 'Send without it.');
  const keys = input.keys === undefined ? (enter ? ['Enter'] : []) : parseKeys(input.keys);
  if (input.text === undefined && input.keys === undefined) {
    throw new LeasemuxError(
      'bad_input',
      'There is nothing to send.',
      'Give the text as an argument, or use --stdin or --keys. Use --keys Enter to press only Enter.',
    );
  }
  checkText(text);
  if (input.whenIdle) return (await import('../../workspaces/queue/add.js')).sendWhenIdle(call, input);
  const message = { text, keys, fence, force, answers: input.keys !== undefined };
  return retryAfterApproval(call, input.wait, async () => {
    const { terminal, policy } = await terminalToChange(call, input);
    await noteText(call, terminal, text);
    return { outcome: await sendMessage(call, terminal, message, policy) };
  });
}

send.isPrivate = isPrivateSend;

export async function read(
  call: Call,
  input: TargetRef & CaptureOptions & { cursor?: string; glance?: boolean; maxJsonBytes?: number },
): Promise<Page & { note?: string }> {
  const { terminal, policy } = await terminalToView(call, input, 'read');
  const bounds = boundsFor(call, policy.bounds, input.maxJsonBytes);
  if (!input.glance && !isAgent(call.actor)) markViewed(call, terminal);
  if (input.cursor !== undefined) return readPage(terminal, input.cursor, bounds);
  const page = await readScreen(terminal, input, bounds);
  const hidesText = terminal instanceof TmuxTerminal && terminal.pane.onAlternateScreen;
  return hidesText ? { ...page, note: ALTERNATE_SCREEN_NOTE } : page;
}

export async function attach(call: Call, ref: TargetRef): Promise<{ outcome: 'switched' | 'detached' }> {
  const found = await resolveTarget(call, ref);
  const terminal = activeTerminal(found);
  if (!(terminal instanceof TmuxTerminal)) throw ownedByAnotherProcess(terminal.address);
  await awaitStartupCommands(call, terminal);
  markViewed(call, terminal);
  const { hintOnce } = await import('./first-attach.js');
  if (enclosingSocket(call.env) === call.tmux.socket.path) {
    await switchClient(call.tmux, found.inventory.snapshot, terminal.pane, call.env, () =>
      hintOnce(call, 'switch'),
    );
    return { outcome: 'switched' };
  }
  requireTerminalToAttach();
  await attachClient(call.tmux, terminal.pane, call.signal, await hintOnce(call, 'detach'));
  return { outcome: 'detached' };
}

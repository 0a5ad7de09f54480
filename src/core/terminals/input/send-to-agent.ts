// Sends input to a coding agent, where a mistimed Enter is lost or approves a dialog.
import { stripVTControlCharacters } from 'node:util';
import { classify, type Classification } from '../../agents/classify.js';
import { parseLines } from '../../agents/frame.js';
import { readInputBox, showsQueued } from '../../agents/input-box.js';
import { regionsOf } from '../../agents/regions.js';
import type { AgentRules } from '../../agents/rules.js';
import { afterPrompt, PROMPT_GRACE_MS, type Turn } from '../../agents/turns.js';
import type { Call } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { shellWord } from '../../format/text.js';
import type { Write } from '../../leases/gate.js';
import { isAgent } from '../../leases/lease-state.js';
import { terminalExited } from '../../leases/refusals.js';
import { readNote } from '../../store/terminal-notes.js';
import { bytesReadBy, foregroundOf } from '../../system/processes.js';
import { pause, pollFor } from '../../system/waiting.js';
import { terminalGone, type TerminalHandle } from '../handle.js';
import { framesOf, type RunningAgent } from '../status/agent-screen.js';
import { updateTurn } from '../record-status.js';
import { createMark } from './create-mark.js';
import { stripWhitespace } from './mark.js';
import type { Message, SendOutcome } from './message.js';
import { AFTER_PASTE_MS } from './paste.js';
import { STARTUP_TIMEOUT_MS } from './readiness.js';

const TEXT_ECHO_TIMEOUT_MS = 10_000;
const ENTER_RETRY_MS = 1200;
const SUBMIT_TIMEOUT_MS = 8000;
const MAX_ENTERS = 3;
const REDRAW_TIMEOUT_MS = 1000;
/** The grace period for an agent that has accepted a prompt but shown no output since. */
const SILENT_GRACE_MS = 8000;

interface AgentScreen {
  status: Classification['status'];
  /** The text in the input box, without whitespace. Null if no input box is visible. */
  draft: string | null;
  screen: string;
  /** The lines above the input box. */
  above: string[];
  queued: boolean;
}

/** A leading ! would run as a shell command, and Enter after @name would accept a completion. */
function asPlainPrompt(text: string, { shell_escape: escape = ' ' }: AgentRules): string {
  // An agent that needs more than a space trims the prompt before it looks for the mark.
  const isCommand = (escape.trim() === '' ? text : text.trimStart()).startsWith('!');
  return `${isCommand ? escape : ''}${text}${/(^|\s)@\S*$/.test(text) ? ' ' : ''}`;
}

const stripFormatting = (text: string) => stripWhitespace(stripVTControlCharacters(text));

function splitAtEnter(keys: readonly string[]): string[][] {
  const strokes: string[][] = [];
  keys.forEach((key, index) =>
    index === 0 || key === 'Enter' || keys[index - 1] === 'Enter'
      ? strokes.push([key])
      : strokes.at(-1)?.push(key),
  );
  return strokes;
}

/** How long an idle screen may still mean that the agent has not started on the prompt. */
function graceAfter(ready: AgentScreen, after: AgentScreen): number {
  if (after.status === 'working') return 0;
  const [known, prompt] = [stripFormatting(ready.screen), ready.draft ?? ''];
  const isNew = (line: string) => !known.includes(line) && !prompt.includes(line.slice(1));
  const hasAnswered = after.above.some((line) => isNew(stripFormatting(line)));
  return hasAnswered ? PROMPT_GRACE_MS : SILENT_GRACE_MS;
}

export class AgentDelivery {
  constructor(
    private readonly call: Call,
    private readonly terminal: TerminalHandle,
    private readonly agent: RunningAgent,
    private readonly write: Write,
  ) {}

  async deliver({ text, keys: named, force, answers }: Message): Promise<SendOutcome> {
    const keys = named.map((key) => (key === 'C-m' ? 'Enter' : key));
    const before = await this.awaitStart(text !== '' && !force);
    if (text === '' && answers) return this.pressKeys(before, keys);
    if (!force) this.refuseDialog(before);
    if (text !== '' && before.draft && !force) throw this.draftPresent();

    if (text !== '') {
      const prompt = asPlainPrompt(text, this.agent.rules);
      await this.write({
        text: prompt,
        mark: await createMark(this.terminal, prompt, keys, { redraws: true }),
      });
    }
    if (before.status === 'unknown' && !force) return 'typed';
    const shown = text.trim() === '' || before.status === 'blocked' ? before : await this.awaitText(before);
    if (!shown && !force) return keys.length > 0 ? 'unconfirmed' : 'typed';
    if (keys.length === 0) return 'typed';

    await pause(AFTER_PASTE_MS);
    const ready = await this.readScreen();
    if (!force) this.refuseDialog(ready);
    if (ready.status === 'unknown' && !force) return 'typed';
    return this.pressKeys(ready, keys, text !== '');
  }

  private async readScreen(): Promise<AgentScreen> {
    const { call, terminal, agent } = this;
    await terminal.refresh();
    if (terminal.exited) throw terminalExited(terminal);
    // If the agent has exited, text meant for it must not be submitted to the shell.
    if (foregroundOf(terminal.pid)?.pid !== agent.pid) {
      throw new LeasemuxError(
        'terminal_exited',
        `${agent.name} is no longer in the foreground of ${terminal.address}.`,
        'Read the terminal before you send more.',
      );
    }
    const frame = (await framesOf(call, [terminal])).get(terminal);
    if (!frame) throw terminalGone(terminal.address);
    const box = readInputBox(agent.rules, frame);
    const draft = box === null ? null : stripFormatting(box);
    return {
      status: classify(agent.rules, frame, agent.startupArgs).status,
      draft,
      screen: frame.screen,
      above: (regionsOf(agent.rules, frame).above ?? parseLines(frame.screen)).map(({ text }) => text),
      queued: showsQueued(agent.rules, frame),
    };
  }

  private waitForScreen(
    timeoutMs: number,
    isDone: (state: AgentScreen) => boolean,
  ): Promise<AgentScreen | undefined> {
    return pollFor(() => this.readScreen().then((state) => isDone(state) && state), {
      timeoutMs,
      signal: this.call.signal,
    });
  }

  // A prompt sent during startup would be lost.
  private async awaitStart(mustWait: boolean): Promise<AgentScreen> {
    const state = await this.waitForScreen(
      STARTUP_TIMEOUT_MS,
      ({ status }) => !mustWait || status !== 'starting',
    );
    if (state) return state;
    throw new LeasemuxError(
      'terminal_starting',
      `${this.agent.name} in ${this.terminal.address} is still starting.`,
      'Try again in a moment.',
      { retryable: true },
    );
  }

  private awaitText(before: AgentScreen): Promise<AgentScreen | undefined> {
    const hasBox = before.draft !== null;
    return this.waitForScreen(
      TEXT_ECHO_TIMEOUT_MS,
      ({ status, draft, screen }) =>
        status === 'blocked' ||
        (hasBox ? Boolean(draft) && draft !== before.draft : screen !== before.screen),
    );
  }

  private async submit(ready: AgentScreen): Promise<SendOutcome> {
    const wasSubmitted = ({ status, draft, screen }: AgentScreen) => {
      // A dialog that opens before the Enter is read hides the input box without submitting it.
      if (ready.draft && draft === null)
        return status === 'blocked'
          ? stripFormatting(screen).includes(ready.draft.slice(0, 20))
          : status !== 'starting';
      if (ready.draft) return draft === '';
      return ready.status === 'working' || status === 'unknown'
        ? screen !== ready.screen
        : status !== ready.status;
    };
    const giveUpAt = Date.now() + SUBMIT_TIMEOUT_MS;
    let readBeforeEnter: number | null = null;
    let after: AgentScreen | undefined;
    for (let enters = 0, now = ready; !after && Date.now() < giveUpAt;) {
      // Retry only if the agent has read the last Enter and still shows the same text. If a stalled agent
      // read two together, they could submit the prompt and then answer a dialog.
      const wasIgnored =
        Boolean(ready.draft) && now.draft === ready.draft && bytesReadBy(this.agent.pid) !== readBeforeEnter;
      if (enters === 0 || (wasIgnored && enters < MAX_ENTERS && now.status !== 'unknown')) {
        this.refuseDialog(now);
        readBeforeEnter = bytesReadBy(this.agent.pid);
        await this.write({ keys: ['Enter'] });
        enters++;
      }
      after = await this.waitForScreen(ENTER_RETRY_MS, (state) => wasSubmitted((now = state))).catch(
        (error: unknown) => {
          // The prompt may have made the agent exit, as /exit does.
          if (isFailure(error, 'terminal_exited', 'not_found')) return ready;
          throw error;
        },
      );
      if (now.status === 'blocked') break;
    }
    if (!after) return 'unconfirmed';

    const mayQueue = after !== ready && ready.status === 'working' && this.agent.rules.queued !== undefined;
    const queued =
      mayQueue &&
      (await this.waitForScreen(REDRAW_TIMEOUT_MS, (state) => state.queued || state.status !== 'working'))
        ?.queued === true;
    // An agent that is still initialising queues the prompt too, and can look idle just before it starts on it.
    this.startTurn(graceAfter(ready, after), ready.status === 'working' || after.queued);
    return queued ? 'queued' : 'submitted';
  }

  /** Each Enter may open a dialog, so the screen is read again before the keys that follow it. */
  private async pressKeys(
    first: AgentScreen,
    keys: readonly string[],
    hasTyped = false,
  ): Promise<SendOutcome> {
    let outcome: SendOutcome = 'typed';
    let state = first;
    for (const [index, stroke] of splitAtEnter(keys).entries()) {
      if (index > 0) {
        await pause(AFTER_PASTE_MS);
        state = await this.readScreen();
        if (first.status !== 'blocked') this.refuseDialog(state);
      }
      const hasPrompt = state.draft === null ? hasTyped : state.draft !== '';
      const submits = stroke[0] === 'Enter' && state.status !== 'blocked' && hasPrompt;
      const result = submits ? await this.submit(state) : await this.press(state, stroke);
      if (result !== 'typed') outcome = result;
    }
    return outcome;
  }

  private async press(before: AgentScreen, keys: readonly string[]): Promise<SendOutcome> {
    const { actor } = this.call;
    const answersDialog = before.status === 'blocked';
    if (answersDialog && isAgent(actor) && !this.call.preferences().agents_may_answer) {
      throw new LeasemuxError(
        'not_allowed',
        `${this.terminal.address} shows a dialog, which only the user may answer.`,
        'Wait for the user to answer, or ask them to set agents_may_answer to true.',
      );
    }
    await this.write({ keys });
    if (!answersDialog) return 'typed';
    // Wait for the redraw, so that a following `wait` does not find the dialog that was just answered.
    const after = await this.waitForScreen(
      REDRAW_TIMEOUT_MS,
      ({ status, screen }) => status !== 'blocked' || (keys.at(-1) !== 'Enter' && screen !== before.screen),
    ).catch(() => undefined);
    if (after && after.status !== 'blocked') this.resumeTurn();
    return keys.at(-1) === 'Enter' ? 'submitted' : 'typed';
  }

  private startTurn(graceMs: number, queued: boolean): void {
    const prompt = { pid: this.agent.pid, now: Date.now(), graceMs, queued };
    updateTurn(this.call, this.terminal, (turn) => afterPrompt(turn, prompt), this.agent.name);
  }

  private resumeTurn(): void {
    if (readNote<Turn>(this.call.store, this.terminal.id, 'turn')?.value.phase === 'open')
      this.startTurn(PROMPT_GRACE_MS, false);
  }

  private refuseDialog({ status }: AgentScreen): void {
    if (status !== 'blocked') return;
    const target = shellWord(this.terminal.address);
    throw new LeasemuxError(
      'agent_blocked',
      `${this.agent.name} in ${this.terminal.address} shows a dialog, which Enter would answer.`,
      isAgent(this.call.actor)
        ? `Wait for the user to answer it. To see it, run: lmx read ${target}`
        : `Read the dialog, then use --keys to answer it. Run: lmx read ${target}`,
    );
  }

  private draftPresent(): LeasemuxError {
    const target = shellWord(this.terminal.address);
    return new LeasemuxError(
      'draft_present',
      `${this.terminal.address} already has text in its input box. Nothing was sent.`,
      `${isAgent(this.call.actor) ? '' : 'Use --force to add to it. '}Clear it, or submit it. Run: lmx send ${target} --keys Enter`,
    );
  }
}

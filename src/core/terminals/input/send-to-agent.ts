// Sending to a coding agent, where an Enter at the wrong moment is lost or approves a dialog.
import { stripVTControlCharacters } from 'node:util';
import { classify, type Classification } from '../../agents/classify.js';
import { parseLines } from '../../agents/frame.js';
import { readInputBox, showsQueued } from '../../agents/input-box.js';
import { regionsOf } from '../../agents/regions.js';
import { afterPrompt, PROMPT_GRACE_MS, type Turn } from '../../agents/turns.js';
import type { Call } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import type { Write } from '../../leases/gate.js';
import { isAgent } from '../../leases/lease-state.js';
import { terminalExited } from '../../leases/refusals.js';
import { readNote, updateNote } from '../../store/terminal-notes.js';
import { bytesReadBy, foregroundOf } from '../../system/processes.js';
import { pause, pollFor } from '../../system/waiting.js';
import { shellWord } from '../../format/text.js';
import { framesOf, type RunningAgent } from '../status/agent-screen.js';
import { terminalGone, type TerminalHandle } from '../handle.js';
import { AFTER_PASTE_MS } from './paste.js';
import { STARTUP_TIMEOUT_MS } from './readiness.js';
import type { Message, SendOutcome } from './send.js';
import { createMark } from './create-mark.js';

const TEXT_SHOWS_MS = 10_000;
const ENTER_WORKS_MS = 1200;
const ENTER_GIVEN_UP_MS = 8000;
const MAX_ENTERS = 3;
const REDRAW_MS = 1000;
/** For an agent that has taken a prompt and shown nothing since. */
const SILENT_GRACE_MS = 8000;

interface AgentScreen {
  status: Classification['status'];
  /** Without blanks. Null when no input box shows. */
  draft: string | null;
  screen: string;
  /** The lines above the input box. */
  above: string[];
  queued: boolean;
}

/** A leading ! would run as a shell command, and Enter after @name would accept a completion. */
function asPlainPrompt(text: string): string {
  return `${text.startsWith('!') ? ' ' : ''}${text}${/(^|\s)@\S*$/.test(text) ? ' ' : ''}`;
}

const squeeze = (text: string) => stripVTControlCharacters(text).replace(/\s+/g, '');

function splitAtEnter(keys: readonly string[]): string[][] {
  const strokes: string[][] = [];
  keys.forEach((key, index) =>
    index === 0 || key === 'Enter' || keys[index - 1] === 'Enter'
      ? strokes.push([key])
      : strokes.at(-1)?.push(key),
  );
  return strokes;
}

/** How long a screen at rest may still mean that the agent has not begun. */
function graceAfter(ready: AgentScreen, after: AgentScreen): number {
  if (after.status === 'working') return 0;
  const [known, prompt] = [squeeze(ready.screen), ready.draft ?? ''];
  const isNews = (line: string) => !known.includes(line) && !prompt.includes(line.slice(1));
  const hasAnswered = after.above.some((line) => isNews(squeeze(line)));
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
      const prompt = asPlainPrompt(text);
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
    const ready = await this.look();
    if (!force) this.refuseDialog(ready);
    if (ready.status === 'unknown' && !force) return 'typed';
    return this.pressKeys(ready, keys, text !== '');
  }

  private async look(): Promise<AgentScreen> {
    const { call, terminal, agent } = this;
    await terminal.refresh();
    if (terminal.exited) throw terminalExited(terminal);
    // What was typed for the agent must not be submitted to the shell that it has left behind.
    if (foregroundOf(terminal.pid)?.pid !== agent.pid) {
      throw new LeasemuxError(
        'terminal_exited',
        `${agent.name} has left ${terminal.address}.`,
        'Read the terminal before you send more.',
      );
    }
    const frame = (await framesOf(call, [terminal])).get(terminal);
    if (!frame) throw terminalGone(terminal.address);
    const box = readInputBox(agent.rules, frame);
    const draft = box === null ? null : squeeze(box);
    return {
      status: classify(agent.rules, frame).status,
      draft,
      screen: frame.screen,
      above: (regionsOf(agent.rules, frame).above ?? parseLines(frame.screen)).map(({ text }) => text),
      queued: showsQueued(agent.rules, frame),
    };
  }

  private watch(timeoutMs: number, isOver: (look: AgentScreen) => boolean): Promise<AgentScreen | undefined> {
    return pollFor(() => this.look().then((look) => isOver(look) && look), {
      timeoutMs,
      signal: this.call.signal,
    });
  }

  // A prompt that is sent during start-up is lost.
  private async awaitStart(mustWait: boolean): Promise<AgentScreen> {
    const look = await this.watch(STARTUP_TIMEOUT_MS, ({ status }) => !mustWait || status !== 'starting');
    if (look) return look;
    throw new LeasemuxError(
      'terminal_starting',
      `${this.agent.name} in ${this.terminal.address} is still starting.`,
      'Try again in a moment.',
      { retryable: true },
    );
  }

  private awaitText(before: AgentScreen): Promise<AgentScreen | undefined> {
    const hasBox = before.draft !== null;
    return this.watch(
      TEXT_SHOWS_MS,
      ({ status, draft, screen }) =>
        status === 'blocked' ||
        (hasBox ? Boolean(draft) && draft !== before.draft : screen !== before.screen),
    );
  }

  private async submit(ready: AgentScreen): Promise<SendOutcome> {
    const hasGone = ({ status, draft, screen }: AgentScreen) => {
      // A dialog that opens in place of taking the Enter only hides the box.
      if (ready.draft && draft === null)
        return status === 'blocked'
          ? squeeze(screen).includes(ready.draft.slice(0, 20))
          : status !== 'starting';
      if (ready.draft) return draft === '';
      return ready.status === 'working' || status === 'unknown'
        ? screen !== ready.screen
        : status !== ready.status;
    };
    const giveUpAt = Date.now() + ENTER_GIVEN_UP_MS;
    let readBeforeEnter: number | null = null;
    let after: AgentScreen | undefined;
    for (let enters = 0, now = ready; !after && Date.now() < giveUpAt;) {
      // Again only if the agent has read the last Enter and still shows the same text. Two that a
      // stalled agent read together could submit the prompt and then answer a dialog.
      const wasSwallowed =
        Boolean(ready.draft) && now.draft === ready.draft && bytesReadBy(this.agent.pid) !== readBeforeEnter;
      if (enters === 0 || (wasSwallowed && enters < MAX_ENTERS && now.status !== 'unknown')) {
        this.refuseDialog(now);
        readBeforeEnter = bytesReadBy(this.agent.pid);
        await this.write({ keys: ['Enter'] });
        enters++;
      }
      after = await this.watch(ENTER_WORKS_MS, (look) => hasGone((now = look))).catch((error: unknown) => {
        // As after /exit.
        if (isFailure(error, 'terminal_exited', 'not_found')) return ready;
        throw error;
      });
      if (now.status === 'blocked') break;
    }
    if (!after) return 'unconfirmed';

    const mayQueue = after !== ready && ready.status === 'working' && this.agent.rules.queued !== undefined;
    const queued =
      mayQueue &&
      (await this.watch(REDRAW_MS, (look) => look.queued || look.status !== 'working'))?.queued === true;
    this.startTurn(graceAfter(ready, after), ready.status === 'working');
    return queued ? 'queued' : 'submitted';
  }

  /** Each Enter may open a dialog, so the screen is read again before the keys that follow it. */
  private async pressKeys(
    first: AgentScreen,
    keys: readonly string[],
    hasTyped = false,
  ): Promise<SendOutcome> {
    let outcome: SendOutcome = 'typed';
    let look = first;
    for (const [index, stroke] of splitAtEnter(keys).entries()) {
      if (index > 0) {
        await pause(AFTER_PASTE_MS);
        look = await this.look();
        if (first.status !== 'blocked') this.refuseDialog(look);
      }
      const hasPrompt = look.draft === null ? hasTyped : look.draft !== '';
      const submits = stroke[0] === 'Enter' && look.status !== 'blocked' && hasPrompt;
      const result = submits ? await this.submit(look) : await this.press(look, stroke);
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
        `${this.terminal.address} shows a dialog, which only the person may answer.`,
        'Wait for them. They can allow it with: lmx config set agents_may_answer true',
      );
    }
    await this.write({ keys });
    if (!answersDialog) return 'typed';
    // So that a wait which follows does not find the dialog that was just answered.
    const after = await this.watch(
      REDRAW_MS,
      ({ status, screen }) => status !== 'blocked' || (keys.at(-1) !== 'Enter' && screen !== before.screen),
    ).catch(() => undefined);
    if (after && after.status !== 'blocked') this.resumeTurn();
    return keys.at(-1) === 'Enter' ? 'submitted' : 'typed';
  }

  private startTurn(graceMs: number, queued: boolean): void {
    const prompt = { pid: this.agent.pid, now: Date.now(), graceMs, queued };
    updateNote<Turn>(this.call.store, this.terminal.id, 'turn', (note) => afterPrompt(note?.value, prompt));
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
      `Read it with lmx read ${target}. The person answers it with lmx send ${target} --keys`,
    );
  }

  private draftPresent(): LeasemuxError {
    const target = shellWord(this.terminal.address);
    return new LeasemuxError(
      'draft_present',
      `${this.terminal.address} has text in its input box, which stays as it is.`,
      `Submit it with lmx send ${target} --keys Enter, or clear it. The person can add to it with --force.`,
    );
  }
}

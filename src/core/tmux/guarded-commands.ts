// Each function checks and acts atomically in the tmux server, and returns false if the pane has changed
// since its snapshot was taken.
import { randomHex } from '../system/digest.js';
import { shellLine } from '../format/text.js';
import { BORDER_HOOK, hideBorder, showBorder } from './border.js';
import type { Tmux } from './gateway.js';
import { confirm, identityOf, isConfirmed, isUnexpectedFailure, uninterrupted } from './guard.js';
import { alarmScript, lock, setAlarm, unlock } from './lease-scripts.js';
import { option, type Stamp, stampFields, stampOption } from './options.js';
import { onlyIn } from './pinned.js';
import type { Pane } from './snapshot.js';
import { both, type Command, equal, isPlain, literal, script, unchanged, when } from './syntax.js';

export interface PaneRef {
  instance: string;
  pane: Pane;
}

async function attempt(tmux: Tmux, commands: Command[], input?: string): Promise<boolean> {
  const reply = await tmux.request(commands, { input });
  if (isConfirmed(reply)) return true;
  if (isUnexpectedFailure(reply)) throw await tmux.failure(reply);
  return false;
}

export interface Keystrokes {
  text: string;
  keys: readonly string[];
  /** The argv of a program to pipe the pane's output to from now on. */
  recorder?: readonly string[];
  /** Disable the pane's input again afterwards. */
  relock: boolean;
  deadline: number | null;
  lastInput?: string;
}

export function writeToPane(tmux: Tmux, { instance, pane }: PaneRef, strokes: Keystrokes): Promise<boolean> {
  const { text, keys, recorder, relock, deadline, lastInput } = strokes;
  const buffer = `leasemux-${randomHex(16)}`;
  const isSamePane = unchanged(identityOf(instance, pane));
  // Pasting into a dead pane crashes tmux before 3.4, and a paste into a pane with input disabled is dropped.
  const takesInput = both(
    unchanged({ pane_dead: 0, ...(!pane.inMode && { pane_in_mode: 0 }), ...(recorder && { pane_pipe: 0 }) }),
    `#{||:#{${option.locked}},${equal('#{pane_input_off}', '0')}}`,
  );
  const types = text !== '' || keys.length > 0;
  const write: Command[] = [
    ...(types ? [['copy-mode', '-q'], unlock] : []),
    // Paste first, because it fails if we died before tmux received the text. The recorder misses nothing: no
    // output is processed until the list ends.
    ...(text ? [['paste-buffer', pane.escapesPastes ? '-dprS' : '-dpr', '-b', buffer]] : []),
    ...(recorder ? [pipeTo(recorder)] : []),
    ...(keys.length > 0 ? [toThisPaneOnly(['send-keys', '--', ...keys])] : []),
    ...(deadline === null ? [] : [['set', '-p', stampOption.deadline, String(deadline)]]),
    ...(lastInput ? [['set', '-p', option.lastInput, lastInput]] : []),
    confirm,
  ];
  const body = [
    when(both(isSamePane, takesInput), write, text ? discard(buffer) : []),
    // A separate command, so that a failed write cannot leave the pane unlocked.
    ...(relock ? [when(isSamePane, [lock])] : []),
  ];
  if (!text) return attempt(tmux, uninterrupted(pane.id, body));
  const load: Command[] = [
    ['load-buffer', '-b', buffer, '-'],
    // Delete the buffer now if the pane is missing, because the next command would abort the list.
    ['if', '-F', '-t', pane.id, `#{!=:#{pane_id},${pane.id}}`, script(discard(buffer))],
  ];
  return attempt(tmux, [...load, ...uninterrupted(pane.id, body)], text);
}

/** Deletes the buffer. Must be in the list that loads it, since we may be killed before sending another. */
function discard(buffer: string): Command[] {
  // Create it first: if the buffer is missing, tmux 3.2a deletes the user's newest buffer instead.
  return [
    ['set-buffer', '-b', buffer, '-'],
    ['delete-buffer', '-b', buffer],
  ];
}

// With -I, tmux notices immediately when the program exits. -I also types the program's output, so that is
// discarded.
function pipeTo(argv: readonly string[]): Command {
  return ['pipe-pane', '-IO', literal(`exec ${shellLine(argv)} >/dev/null 2>&1`).replaceAll('%', '%%')];
}

// synchronize-panes would copy the keys to every pane of the window.
function toThisPaneOnly(sendKeys: Command): Command {
  const synchronized = equal('#{synchronize-panes}', '1');
  return when(
    synchronized,
    [
      ['set', '-p', 'synchronize-panes', 'off'],
      sendKeys,
      ['set', '-pu', 'synchronize-panes'],
      when(equal(synchronized, '0'), [['set', '-p', 'synchronize-panes', 'on']]),
    ],
    [sendKeys],
  );
}

export interface Restamp {
  stamp: Omit<Stamp, 'panePid'>;
  locks: boolean;
  /** Set when the user repairs a pane: enables its input, regardless of who disabled it. */
  forcesInputOn?: boolean;
}

/** Writes the lease to the current pane's options, and updates its lock, border and expiry alarm to match. */
export function stampCommands({ stamp, locks, forcesInputOn }: Restamp, hasAlarm = false): Command[] {
  const values: Stamp = { ...stamp, panePid: stamp.holder && '#{pane_pid}' };
  return [
    ...stampFields.map((name) =>
      values[name]
        ? ['set', '-pF', '--', stampOption[name], values[name]]
        : ['set', '-pu', stampOption[name]],
    ),
    ...(forcesInputOn ? [['select-pane', '-e']] : []),
    locks ? lock : unlock,
    ...(stamp.holder ? [showBorder()] : [['set', '-pu', option.alarm]]),
    hideBorder(),
    ...(stamp.deadline && !hasAlarm ? [setAlarm(Number(stamp.deadline) - Date.now())] : []),
  ];
}

/** Installs the alarm script and border hook that let tmux maintain a lease with no lmx running. */
export function leaseSupport(tmux: Tmux, target: string): Command[] {
  return [
    ['set', '-p', '-t', target, option.alarm, alarmScript(tmux.program, tmux.socket.path)],
    ['set-hook', '-g', BORDER_HOOK, script([hideBorder()])],
  ];
}

/** Replaces the pane's alarm. A timer that is already running keeps its old script, so this starts another. */
export async function reinstallAlarm(tmux: Tmux, { instance, pane }: PaneRef): Promise<void> {
  const { deadline } = pane;
  const reinstall = [
    ...leaseSupport(tmux, pane.id),
    ...(/^\d+$/.test(deadline) ? [setAlarm(Number(deadline) - Date.now())] : []),
  ];
  const body = [when(unchanged(identityOf(instance, pane)), reinstall)];
  await tmux.request(uninterrupted(pane.id, body), { repeatable: true });
}

export function restampPane(tmux: Tmux, { instance, pane }: PaneRef, restamp: Restamp): Promise<boolean> {
  const guard = unchanged({
    ...identityOf(instance, pane),
    // A renewal keeps the fence, so compare the deadline too, or an earlier decision to expire would still
    // apply.
    ...(isPlain(pane.deadline) && { [stampOption.deadline]: pane.deadline }),
  });
  const { holder, fence, deadline } = restamp.stamp;
  // An alarm that fires early reschedules itself while its fence is current, so a renewal does not need a new
  // one.
  const hasAlarm = fence === pane.fence && pane.deadline !== '' && Number(deadline) >= Number(pane.deadline);
  return attempt(tmux, [
    onlyIn(instance),
    ...(holder ? leaseSupport(tmux, pane.id) : []),
    ...uninterrupted(pane.id, [when(guard, [...stampCommands(restamp, hasAlarm), confirm])]),
  ]);
}

// Kills do not use `uninterrupted`, so that the user's own hooks still fire.
function killIf(tmux: Tmux, target: string, guard: string, kill: string): Promise<boolean> {
  return attempt(tmux, [['if', '-F', '-t', target, guard, script([[kill, '-t', target], confirm])]]);
}

export function killPane(tmux: Tmux, { instance, pane }: PaneRef): Promise<boolean> {
  return killIf(tmux, pane.id, unchanged(identityOf(instance, pane)), 'kill-pane');
}

/** Kills the session unless it has gained a pane, or a pane's fence has changed. */
export function killSession(
  tmux: Tmux,
  instance: string,
  sessionId: string,
  panes: readonly Pane[],
): Promise<boolean> {
  const digits = (text: string) => text.replace(/\D/g, '');
  const paneList = `#{W:#{P:<#{pane_id}.#{s/[^0-9]//:${stampOption.fence}}>}}`;
  const expected = panes.map(({ id, fence }) => `<${id}.${digits(fence)}>`);
  // tmux versions loop over panes in different orders, so remove the expected entries and check that none
  // remain.
  const leftOver = `#{s/${expected.join('|').replaceAll('.', '[.]')}//:${paneList}}`;
  const guard = both(unchanged({ [option.instance]: instance, session_id: sessionId }), equal(leftOver, ''));
  return killIf(tmux, sessionId, guard, 'kill-session');
}

/** Clears the pane's pending events, unless tmux has added one since the snapshot. */
export async function clearUnjournaled(tmux: Tmux, { instance, pane }: PaneRef): Promise<void> {
  const clear = when(unchanged(identityOf(instance, pane)), [['set', '-pu', option.unjournaled]]);
  await tmux.request(uninterrupted(pane.id, [clear]), { repeatable: true });
}

export async function syncBorder(tmux: Tmux, pane: Pane): Promise<void> {
  await tmux.request(uninterrupted(pane.id, [showBorder(), hideBorder()]), { repeatable: true });
}

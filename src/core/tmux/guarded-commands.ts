// Each function checks and acts in one step of the server, and returns false if the pane has
// changed since `seen` was taken.
import { randomHex } from '../system/digest.js';
import { shellLine } from '../format/text.js';
import { BORDER_HOOK, hideBorder, showBorder } from './border.js';
import type { Tmux } from './gateway.js';
import { confirm, identityOf, isConfirmed, isFault, uninterrupted } from './guard.js';
import { alarmScript, lock, setAlarm, unlock } from './lease-scripts.js';
import { option, type Stamp, stampFields, stampOption } from './options.js';
import { onlyIn } from './pinned.js';
import type { Pane } from './snapshot.js';
import { both, type Command, equal, isPlain, literal, script, unchanged, when } from './syntax.js';

export interface SeenPane {
  instance: string;
  pane: Pane;
}

async function attempt(tmux: Tmux, commands: Command[], input?: string): Promise<boolean> {
  const reply = await tmux.request(commands, { input });
  if (isConfirmed(reply)) return true;
  if (isFault(reply)) throw await tmux.failure(reply);
  return false;
}

export interface Keystrokes {
  text: string;
  keys: readonly string[];
  /** The argv of a program that gets the pane's output from now on. */
  recorder?: readonly string[];
  /** Switch the pane's input off again afterwards. */
  relock: boolean;
  deadline: number | null;
  lastInput?: string;
}

export function writeToPane(tmux: Tmux, { instance, pane }: SeenPane, strokes: Keystrokes): Promise<boolean> {
  const { text, keys, recorder, relock, deadline, lastInput } = strokes;
  const buffer = `leasemux-${randomHex(16)}`;
  const isSamePane = unchanged(identityOf(instance, pane));
  // A paste into a dead pane crashes tmux before 3.4, and one into a pane with input off is dropped.
  const takesInput = both(
    unchanged({ pane_dead: 0, ...(!pane.inMode && { pane_in_mode: 0 }), ...(recorder && { pane_pipe: 0 }) }),
    `#{||:#{${option.locked}},${equal('#{pane_input_off}', '0')}}`,
  );
  const types = text !== '' || keys.length > 0;
  const write: Command[] = [
    ...(types ? [['copy-mode', '-q'], unlock] : []),
    // First, because it fails if we died before tmux had the text. No output can come before the list ends.
    ...(text ? [['paste-buffer', '-dpr', '-b', buffer]] : []),
    ...(recorder ? [pipeTo(recorder)] : []),
    ...(keys.length > 0 ? [toThisPaneOnly(['send-keys', '--', ...keys])] : []),
    ...(deadline === null ? [] : [['set', '-p', stampOption.deadline, String(deadline)]]),
    ...(lastInput ? [['set', '-p', option.lastInput, lastInput]] : []),
    confirm,
  ];
  const body = [
    when(both(isSamePane, takesInput), write, text ? discard(buffer) : []),
    // Apart from the write, so that an error in it cannot leave the pane open.
    ...(relock ? [when(isSamePane, [lock])] : []),
  ];
  if (!text) return attempt(tmux, uninterrupted(pane.id, body));
  const load: Command[] = [
    ['load-buffer', '-b', buffer, '-'],
    // The list would end at the first command for a pane that has gone.
    ['if', '-F', '-t', pane.id, `#{!=:#{pane_id},${pane.id}}`, script(discard(buffer))],
  ];
  return attempt(tmux, [...load, ...uninterrupted(pane.id, body)], text);
}

/** In the list that loads the buffer, since we may not live to send another. */
function discard(buffer: string): Command[] {
  // Asked to delete a buffer that is missing, tmux 3.2a deletes the user's newest one.
  return [
    ['set-buffer', '-b', buffer, '-'],
    ['delete-buffer', '-b', buffer],
  ];
}

// With -I, tmux notices at once when the program ends. It would also type what the program prints.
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
  /** Set when the person repairs a pane: whoever switched its input off, it comes back on. */
  forcesInputOn?: boolean;
}

/** Stamps the current pane, and brings its lock, border and alarm into line. */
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
    ...(stamp.holder ? [showBorder] : [['set', '-pu', option.alarm]]),
    hideBorder,
    ...(stamp.deadline && !hasAlarm ? [setAlarm(Number(stamp.deadline) - Date.now())] : []),
  ];
}

/** What a pane needs before tmux can look after its lease alone. */
export function leaseSupport(tmux: Tmux, target: string): Command[] {
  return [
    ['set', '-p', '-t', target, option.alarm, alarmScript(tmux.program, tmux.socket.path)],
    ['set-hook', '-g', BORDER_HOOK, script([hideBorder])],
  ];
}

export function restampPane(tmux: Tmux, { instance, pane }: SeenPane, restamp: Restamp): Promise<boolean> {
  const guard = unchanged({
    ...identityOf(instance, pane),
    // A renewal keeps the fence, and must stop an expiry that was decided before it.
    ...(isPlain(pane.deadline) && { [stampOption.deadline]: pane.deadline }),
  });
  const { holder, fence, deadline } = restamp.stamp;
  // An alarm that rings early sets itself again for as long as its fence lasts, so one for each renewal would pile up.
  const hasAlarm = fence === pane.fence && pane.deadline !== '' && Number(deadline) >= Number(pane.deadline);
  return attempt(tmux, [
    onlyIn(instance),
    ...(holder ? leaseSupport(tmux, pane.id) : []),
    ...uninterrupted(pane.id, [when(guard, [...stampCommands(restamp, hasAlarm), confirm])]),
  ]);
}

// Kills do not run as hooks, so that the user's own hooks hear of them.
function killIf(tmux: Tmux, target: string, guard: string, kill: string): Promise<boolean> {
  return attempt(tmux, [['if', '-F', '-t', target, guard, script([[kill, '-t', target], confirm])]]);
}

export function killPane(tmux: Tmux, { instance, pane }: SeenPane): Promise<boolean> {
  return killIf(tmux, pane.id, unchanged(identityOf(instance, pane)), 'kill-pane');
}

/** Only if the session still has exactly these panes, under these fences. */
export function killSession(
  tmux: Tmux,
  instance: string,
  sessionId: string,
  panes: readonly Pane[],
): Promise<boolean> {
  const digits = (text: string) => text.replace(/\D/g, '');
  const roster = `#{W:#{P:<#{pane_id}.#{s/[^0-9]//:${stampOption.fence}}>}}`;
  const expected = panes.map(({ id, fence }) => `<${id}.${digits(fence)}>`);
  // Versions of tmux differ in the order of their loops, so strike out what we expect and see what is left.
  const leftOver = `#{s/${expected.join('|').replaceAll('.', '[.]')}//:${roster}}`;
  const guard = both(unchanged({ [option.instance]: instance, session_id: sessionId }), equal(leftOver, ''));
  return killIf(tmux, sessionId, guard, 'kill-session');
}

/** Forgets the pane's events, unless tmux has added one since. */
export async function clearUnjournaled(tmux: Tmux, { instance, pane }: SeenPane): Promise<void> {
  const clear = when(unchanged(identityOf(instance, pane)), [['set', '-pu', option.unjournaled]]);
  await tmux.request(uninterrupted(pane.id, [clear]), { repeatable: true });
}

export async function syncBorder(tmux: Tmux, pane: Pane): Promise<void> {
  await tmux.request(uninterrupted(pane.id, [showBorder, hideBorder]), { repeatable: true });
}

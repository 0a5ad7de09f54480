// The lease changes that tmux makes by itself, with no lmx running: expiry and the takeover key. They mirror
// leases/transitions.ts, and act on the current pane. The long ones are built on demand, as most commands need none.
import { PERSON } from '../types.js';
import { shellLine } from '../format/text.js';
import { hideBorder } from './border.js';
import { uninterrupted } from './guard.js';
import { FENCE_BLOCK, option, stampFields, stampOption as stamp } from './options.js';
import { both, type Command, equal, isSet, script, toArgv, when } from './syntax.js';

const set = (name: string, format: string): Command => ['set', '-pF', name, format];
const unset = (name: string): Command => ['set', '-pu', name];
const valueOf = (name: string) => `#{${name}}`;

// tmux's clock has a resolution of one second.
const nowMs = '#{T;l:%s}000';
const userHolds = equal(valueOf(stamp.holder), PERSON);

/**
 * Disables the pane's input, but only if a takeover key can unlock it and the user has not disabled it
 * already.
 */
export const lock: Command = when(both(isSet(option.takeoverKey), equal('#{pane_input_off}', '0')), [
  ['select-pane', '-d'],
  set(option.locked, '1'),
]);

export const unlock: Command = when(isSet(option.locked), [['select-pane', '-e'], unset(option.locked)]);

// `run-shell -C` would need no shell, but tmux drops it if the client attached at the time detaches first.
const alarmCommand = (deferred: string) =>
  `pane=#{pane_id} fence=#{${stamp.fence}}; ${deferred}#{${option.alarm}}`;

export function setAlarm(delayMs: number): Command {
  // Add a second, because the alarm compares the deadline with a clock that rounds down.
  return ['run-shell', '-b', '-d', String(Math.ceil(Math.max(0, delayMs) / 1000) + 1), alarmCommand('')];
}

// `-d` does not expand formats, so the whole command is built by a format. This blocks, so it must come last.
const secondsLeft = `#{e|+:#{e|/:#{e|-:${valueOf(stamp.deadline)},${nowMs}},1000},1}`;
const setAlarmForDeadline: Command = [
  'run-shell',
  '-C',
  `run-shell -b -t #{pane_id} -d ${secondsLeft} '${alarmCommand('#')}'`,
];

function raiseFence(actor: string, action: string): Command[] {
  return [
    set(stamp.fence, `#{e|+:${valueOf(stamp.fence)},1}`),
    ['set', '-paF', option.unjournaled, `${nowMs}/${actor}/${action}/${valueOf(stamp.fence)} `],
  ];
}

// The fence is kept after a release. Resetting it to zero would make a stale writer's old fence valid again.
const free = (): Command[] => [
  unlock,
  ...stampFields.filter((name) => name !== 'fence').map((name) => unset(stamp[name])),
  unset(option.alarm),
  hideBorder(),
];

const resumeAgent: Command[] = [
  set(stamp.deadline, `#{e|+:${nowMs},#{e|+:${valueOf(stamp.ttl)},999}}`),
  lock,
  setAlarmForDeadline,
];

const rollBackHandoff = (): Command[] => [
  ...raiseFence(valueOf(stamp.holder), 'rollback'),
  set(stamp.state, 'live'),
  unset(stamp.successor),
  when(userHolds, [unset(stamp.deadline)], resumeAgent),
];

const onAlarm = (): Command =>
  when(
    `#{e|>=:${nowMs},${valueOf(stamp.deadline)}}`,
    [
      when(equal(valueOf(stamp.state), 'handoff'), rollBackHandoff(), [
        ...raiseFence(valueOf(stamp.holder), 'expire'),
        ...free(),
      ]),
    ],
    // The lease has been renewed since the alarm was set.
    [setAlarmForDeadline],
  );

/**
 * The shell command that an expiry alarm runs. It does nothing if the fence has changed since the alarm was
 * set.
 */
export function alarmScript(program: string, socket: string): string {
  const stillDue = both(equal(`#{pane_id}/${valueOf(stamp.fence)}`, '<pane>/<fence>'), isSet(stamp.deadline));
  const argv = toArgv(uninterrupted('<pane>', [when(stillDue, [onAlarm()])]));
  const commands = shellLine(argv).replace(/<(pane|fence)>/g, `'"$$$1"'`);
  // Any output or failure would be shown in the pane.
  return `${shellLine([program, '-S', socket])} ${commands} >/dev/null 2>&1; true`;
}

const take: Command[] = [
  ...raiseFence(PERSON, 'take'),
  set(stamp.displaced, `#{?${userHolds},${valueOf(stamp.displaced)},${valueOf(stamp.holder)}}`),
  set(stamp.holder, PERSON),
  set(stamp.state, 'live'),
  ...[stamp.deadline, stamp.successor, stamp.token].map(unset),
  unlock,
];

// Past the end of its block, a fence could duplicate one that another pane has used.
const hasFencesLeft = `#{e|<:#{e|m:${valueOf(stamp.fence)},${FENCE_BLOCK}},${FENCE_BLOCK - 10}}`;

const giveBack = () =>
  when(
    both(isSet(stamp.displaced), hasFencesLeft),
    [set(stamp.holder, valueOf(stamp.displaced)), unset(stamp.displaced), ...resumeAgent],
    free(),
  );

// Exits with 0 only if the process is provably dead: no such pid, a zombie, or a different start time.
const displacedHasDied = [
  `identity=#{s/[^0-9a-f.]//:${stamp.process}}`,
  'IFS=. ; set -- $identity ; unset IFS ; pid=$1 start=$2',
  '[ -n "$pid" ] || exit 1',
  '[ -d /proc/self ] || { ! kill -0 $pid ; exit ; }',
  '[ "$(readlink /proc/self/ns/pid)" = "pid:[$4]" ] || exit 1',
  'set -- $(sed "s/.*) //" /proc/$pid/stat) ; state=$1',
  '[ -n "$state" ] || exit 0',
  'shift 19 ; [ $state = Z ] || [ $1 != $start ]',
].join(' ; ');

const userHoldsLive = equal(`${valueOf(stamp.holder)}/${valueOf(stamp.state)}`, `${PERSON}/live`);

export const toggleTakeover = (): Command =>
  when(
    userHoldsLive,
    [
      ['if', displacedHasDied, script([when(userHoldsLive, [unset(stamp.displaced)])])],
      // Check again, because other commands can run while the shell command above does.
      when(userHoldsLive, [...raiseFence(PERSON, 'release'), giveBack()]),
    ],
    [
      when(`#{!=:${[stamp.holder, stamp.state, option.locked].map(valueOf).join('')},}`, take, [
        ['display', 'leasemux: this terminal is free, nobody holds it'],
      ]),
    ],
  );

export interface TmuxEvent {
  time: number;
  actor: string;
  action: string;
  fence: number;
}

export function parseUnjournaled(value: string): TmuxEvent[] {
  return [...value.matchAll(/(\d{13})\/([^/ ]*)\/([a-z]+)\/(\d{0,15}) /g)].map(
    ([, time, actor = '', action = '', fence]) => ({
      time: Number(time),
      actor,
      action,
      fence: Number(fence),
    }),
  );
}

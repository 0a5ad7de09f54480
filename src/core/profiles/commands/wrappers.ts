import { after, readOptions, type Options } from './options.js';
import { uncertain, run, script, type Behaviour, type Step } from './steps.js';
import { anyWords, couldBe, isOneWord, knownStart, type Token } from './tokens.js';
import { assign } from './variables.js';

/** A program that runs the command in its arguments. */
interface Wrapper {
  options?: string;
  /** With any of these options, it runs no command. */
  idleWith?: string[];
  /** How many of its own operands come before the command. */
  skips?: number;
  /** The wrapper itself must be on an allow list, because it adds privileges or side effects. */
  listed?: true;
  steps?: (command: readonly Token[], given: Options['given']) => Step[];
}

const wrappers = new Map<string, Wrapper>(
  Object.entries({
    builtin: {},
    busybox: {},
    caffeinate: { options: '-d -i -m -s -u -t= -w=' },
    chronic: { options: '-e -v' },
    command: { options: '-p', idleWith: ['-v', '-V'] },
    doas: { options: '-n -u=', listed: true },
    env: {
      options: '- -i -0 -v -u= -C= --ignore-environment --null --unset= --chdir=',
      steps: afterAssignments,
    },
    exec: { options: '-c -l -a=' },
    flock: {
      options: '-s -x -e -n -o -u -F -w= -E= --shared --exclusive --nonblock --close --timeout= --wait=',
      skips: 1,
      listed: true,
      steps: (command) =>
        /^(-c|--command)$/.test(command[0]?.text ?? '') ? [script(command.slice(1), 'sh')] : [run(command)],
    },
    ionice: { options: '-t -c= -n= --class= --classdata=', idleWith: ['-p', '-P', '-u'] },
    nice: { options: '-n= --adjustment= -0 -1 -2 -3 -4 -5 -6 -7 -8 -9' },
    nohup: {},
    setsid: { options: '-c -f -w --ctty --fork --wait' },
    stdbuf: { options: '-i= -o= -e= --input= --output= --error=' },
    strace: { options: '-c -f -q -r -t -T -v -y -e= -p= -s=', listed: true },
    sudo: {
      options: `-A -b -E -H -k -n -P -S -C= -D= -g= -p= -u= --preserve-env? --non-interactive --set-home
        --stdin --chdir= --group= --user=`,
      idleWith: ['-l', '-v', '-K'],
      listed: true,
      steps: afterAssignments,
    },
    taskset: { options: '-a -c --cpu-list', idleWith: ['-p'], skips: 1 },
    time: { options: '-a -l -p -q -v -f= -o= --append --portability --verbose --format= --output=' },
    timeout: {
      options: '-f -p -v -k= -s= --foreground --preserve-status --verbose --kill-after= --signal=',
      skips: 1,
    },
    unbuffer: { options: '-p' },
    watch: {
      options: '-b -c -e -g -p -t -w -d? -n= --color --no-title --differences? --interval=',
      listed: true,
      steps: (command) => [script(command, 'sh')],
    },
    xargs: {
      options: `-0 -o -p -r -t -x -a= -d= -E= -I= -L= -n= -P= -s= -e? -i? -l? --null --no-run-if-empty
        --verbose --arg-file= --delimiter= --max-args= --max-procs= --max-lines? --replace?`,
      listed: true,
      steps: withInput,
    },
    // Command prefixes in zsh and fish.
    '-': {},
    and: {},
    begin: {},
    nocorrect: {},
    noglob: {},
    not: {},
    or: {},
    repeat: { skips: 1 },
  } satisfies Record<string, Wrapper>),
);

export function wrapperBehaviour(name: string, args: readonly Token[]): Behaviour | null {
  if (name === 'find') return { steps: findSteps(args) };
  const wrapper = wrappers.get(name);
  if (!wrapper) return null;

  const { options = '', idleWith = [], skips = 0, listed } = wrapper;
  const idle = [...idleWith, '--help', '--version'];
  const { given, operands, certain } = readOptions(args, [options, ...idle].join(' '));
  if (certain && given.some((option) => idle.includes(option.name))) return { steps: [] };

  const command = operands.slice(skips);
  const steps = command.length === 0 ? [] : (wrapper.steps?.(command, given) ?? [run(command)]);
  if (!certain || operands.slice(0, skips).some((token) => token.unknown)) {
    steps.push(uncertain(`it is not clear what ${name} runs with these arguments`));
  }
  // Without a command, `env` prints every secret, so it is not transparent.
  return { steps, transparent: !listed && steps.some((step) => step.kind === 'run') };
}

function afterAssignments(operands: readonly Token[]): Step[] {
  const start = operands.findIndex((token) => !knownStart(token).includes('='));
  const assignments = start < 0 ? operands : operands.slice(0, start);
  const steps = assignments.flatMap((token) => {
    if (token.unknown?.words === 'any') return [uncertain('an unquoted expansion may split into a command')];
    const equals = token.text.indexOf('=');
    return assign(token.text.slice(0, equals), after(token, equals + 1));
  });
  return start < 0 ? steps : [...steps, run(operands.slice(start))];
}

function withInput(command: readonly Token[], given: Options['given']): Step[] {
  const replace = given.findLast(({ name }) => ['-I', '-i', '--replace'].includes(name));
  if (replace?.value?.unknown) return [uncertain('what xargs replaces is not known until it runs')];
  const filled = replace ? fillIn(command, replace.value?.text ?? '{}', 'one') : command;
  // A later -L or -n turns replacement off, and the input is appended again.
  const appends = !replace || given.some(({ name }) => /^(-[Lln]|--max-(args|lines))$/.test(name));
  return [run(appends ? [...filled, anyWords] : filled)];
}

function fillIn(command: readonly Token[], placeholder: string, words: 'one' | 'alike'): Token[] {
  return command.map((token) => {
    const at = token.text.indexOf(placeholder);
    if (at < 0 || token.unknown?.words === 'any') return token;
    const start = knownStart(token).slice(0, at);
    return { ...token, unknown: { words: isOneWord(token) ? words : 'alike', start, end: '' } };
  });
}

const findActions = ['-exec', '-execdir', '-ok', '-okdir'];
const MAX_FIND_ACTIONS = 32;

function findSteps(args: readonly Token[]): Step[] {
  const starts = args.flatMap(({ text }, index) => (findActions.includes(text) ? [index + 1] : []));
  const steps = starts.slice(0, MAX_FIND_ACTIONS).map((start) => {
    const rest = args.slice(start);
    const end = rest.findIndex(
      ({ text }, at) => text === ';' || (text === '+' && rest[at - 1]?.text === '{}'),
    );
    return run(fillIn(end < 0 ? rest : rest.slice(0, end), '{}', rest[end]?.text === '+' ? 'alike' : 'one'));
  });
  if (starts.length > MAX_FIND_ACTIONS) steps.push(uncertain('it has too many actions'));
  if (mayHideAction(args)) steps.push(uncertain('an expansion may become an -exec'));
  return steps;
}

function mayHideAction(args: readonly Token[]): boolean {
  const lastEnd = args.findLastIndex((token) => couldBe(token, ';') || couldBe(token, '+'));
  return args.some((token, index) => {
    if (!token.unknown || !findActions.some((action) => couldBe(token, action))) return false;
    if (token.unknown.words === 'any' || token.source.includes(',')) return true;
    // If it expands to one word, it is an action only when a command and a terminator follow it.
    return index + 1 < lastEnd && !/^[-(!)]/.test(args[index + 1]?.text ?? '');
  });
}

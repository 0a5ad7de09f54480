import type { Dialect } from './dialects.js';
import { after } from './options.js';
import { uncertain, script, type Behaviour, type Step } from './steps.js';
import { couldBe, knownStart, type Token } from './tokens.js';
import { assign } from './variables.js';

/** Commands whose effect cannot be determined from their arguments. */
interface OpaqueCommand {
  names: string;
  reason: string;
  when?: (args: readonly Token[]) => boolean;
  dialect?: Dialect;
}

const hasOperand = (args: readonly Token[]) => args.some((arg) => arg.unknown ?? !/^-[lp]$/.test(arg.text));
const hasWord = (pattern: RegExp) => (args: readonly Token[]) =>
  args.some((arg) => arg.unknown ?? pattern.test(arg.text));

const defersCommands = 'it sets up commands that run later';
const changesParsing = 'it changes how later lines are read';
const runsHistory = 'it runs a command from the history';

const opaqueCommands: readonly OpaqueCommand[] = [
  { names: 'source .', reason: 'it runs the commands in a file' },
  { names: 'fc', reason: runsHistory },
  { names: 'alias', reason: 'an alias changes what a later command means', when: hasWord(/=/) },
  { names: 'trap bind complete enable', reason: defersCommands, when: hasOperand },
  { names: 'hash', reason: 'it changes what a name runs', when: hasWord(/^-\w*p|=/) },
  { names: 'compgen', reason: 'it runs the commands in its arguments', when: hasWord(/^-\w*[CFW]/) },
  { names: 'mapfile readarray', reason: 'it runs a callback', when: hasWord(/^-\w*C/) },
  { names: 'jobs', reason: 'it runs the command in its arguments', when: hasWord(/^-\w*x/) },
  {
    names: 'set',
    reason: changesParsing,
    when: (args) => args.some(({ text }) => /^(-\w*k\w*|keyword|interactive-comments)$/.test(text)),
  },
  { names: 'shopt', reason: changesParsing, when: hasWord(/^(interactive.comments|keyword)$/) },
  {
    names: 'su runuser sg newgrp script parallel chroot nsenter unshare pkexec systemd-run at batch',
    reason: 'it runs commands in a way that the rules cannot follow',
  },
  { names: 'r', reason: runsHistory, dialect: 'zsh' },
  { names: 'autoload sched zle bindkey zmodload zstyle zpty zargs', reason: defersCommands, dialect: 'zsh' },
  { names: 'emulate setopt unsetopt disable foreach', reason: changesParsing, dialect: 'zsh' },
  { names: 'alias abbr commandline funced', reason: defersCommands, dialect: 'fish' },
];

export function builtinBehaviour(name: string, args: readonly Token[], dialect: Dialect): Behaviour | null {
  if (name === 'eval') {
    // Check the evaluated text too, so that `eval` cannot downgrade a denial to an approval request.
    const known = args.some((arg) => arg.unknown) ? [] : [script(args, dialect)];
    return { steps: [uncertain('eval builds its command as it runs'), ...known], transparent: true };
  }
  const entry = opaqueCommands.find(
    (each) =>
      each.names.split(' ').includes(name) &&
      (each.dialect ?? dialect) === dialect &&
      (each.when?.(args) ?? true),
  );
  if (entry) return { steps: [uncertain(entry.reason)], transparent: name === 'source' || name === '.' };
  if (/^(export|declare|typeset|local|readonly)$/.test(name)) return { steps: declarations(args) };
  const named = variablesSetBy(name, args);
  return named && { steps: named.flatMap((token) => stepsForSetting(token)) };
}

function variablesSetBy(name: string, args: readonly Token[]): readonly Token[] | null {
  if (/^(read|mapfile|readarray)$/.test(name)) {
    return args.filter((_, index) => !/^-\w*[dnNptu]$/.test(args[index - 1]?.text ?? ''));
  }
  const [first, second] = args;
  if (name !== 'printf' || !first) return null;
  if (/^-v./.test(knownStart(first))) return [after(first, 2)];
  return second && couldBe(first, '-v') ? [second] : [];
}

function declarations(args: readonly Token[]): Step[] {
  if (args.some(({ text }) => /^-\w*n/.test(text)) && args.some(({ text }) => text.includes('='))) {
    return [uncertain('a name reference can set any variable')];
  }
  return args.flatMap((arg) => {
    const equals = knownStart(arg).indexOf('=');
    if (equals < 0) return arg.unknown ? stepsForSetting(arg) : [];
    // `declare -a 'list=($(command))'` runs the command despite the quotes.
    if (/^[^=]*=\(.*[$`(]/s.test(arg.text)) return [uncertain('a quoted list is expanded again')];
    return assign(nameIn(arg), after(arg, equals + 1));
  });
}

const nameIn = ({ text }: Token) => /^\w*/.exec(text)?.[0] ?? '';

function stepsForSetting(token: Token): Step[] {
  return token.unknown
    ? [uncertain('the variable that it sets is not known until it runs')]
    : assign(nameIn(token));
}

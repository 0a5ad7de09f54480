import { builtinBehaviour } from './builtins.js';
import type { Dialect } from './dialects.js';
import { gitBehaviour } from './git.js';
import { shellBehaviour, isInteractiveShell } from './shells.js';
import { uncertain, run, type Behaviour, type Step } from './steps.js';
import { readScript, type Parser } from './syntax.js';
import { installedName, literal, programName, show, type Token } from './tokens.js';
import { wrapperBehaviour } from './wrappers.js';

export interface Invocation {
  tokens: readonly Token[];
  /** The wrappers that it runs under, such as `sudo`, each with its full command line. */
  under: readonly (readonly Token[])[];
  /** True if it does not need to be on an allow list. */
  transparent: boolean;
}

interface Uncertainty {
  about: string;
  reason: string;
  onlyUnderAllow?: boolean;
}

/** Every command that would run, and everything that could not be analysed. Independent of any rule. */
export interface ExtractedCommands {
  invocations: Invocation[];
  uncertainties: Uncertainty[];
}

const MAX_SCRIPT_LENGTH = 256 * 1024;
const MAX_DEPTH = 16;
const MAX_STEPS = 5000;
const MAX_WORDS = 200_000;

const MAX_RESCANNED_CHARACTERS = 200_000_000;

// The parser may rescan the rest of the text for each substitution, which takes quadratic time.
function isTooLong(text: string): boolean {
  return (
    text.length > MAX_SCRIPT_LENGTH ||
    (text.match(/[$<>]\(/g)?.length ?? 0) * text.length > MAX_RESCANNED_CHARACTERS
  );
}

interface Context {
  dialect: Dialect;
  about: string;
  depth: number;
  under: Invocation['under'];
}

export function extractCommands(parser: Parser, line: string, dialect: Dialect): ExtractedCommands {
  return extract(parser, { kind: 'script', text: line, dialect }, line);
}

export function extractCommandsFromArgv(parser: Parser, argv: readonly string[]): ExtractedCommands {
  const tokens = argv.map(literal);
  const [program = ''] = argv;
  // An interactive shell runs nothing yet. Each line is checked when it is sent.
  if (isInteractiveShell(programName(program), tokens.slice(1))) {
    return { invocations: [{ tokens, under: [], transparent: isSystemProgram(program) }], uncertainties: [] };
  }
  return extract(parser, run(tokens), show(tokens));
}

function extract(parser: Parser, first: Step, whole: string): ExtractedCommands {
  const invocations: Invocation[] = [];
  const uncertainties: Uncertainty[] = [];
  let steps = 0;
  let words = 0;
  const exhausted = () => steps > MAX_STEPS || words > MAX_WORDS;

  const follow = (step: Step, context: Context): void => {
    steps++;
    if (exhausted()) return;
    if (step.kind === 'uncertain') {
      if (step.onlyIn && step.onlyIn !== context.dialect) return;
      uncertainties.push({ ...step, about: step.about ?? context.about });
    } else if (context.depth > MAX_DEPTH) {
      follow(uncertain('it is nested too deeply'), context);
    } else if (step.kind === 'run') {
      followCommand(step.tokens, context);
    } else if (isTooLong(step.text)) {
      follow(uncertain('it is too long'), context);
    } else {
      const inner = { dialect: step.dialect, about: step.text, depth: context.depth + 1, under: [] };
      for (const next of readScript(parser, step.text, step.dialect, step === first)) follow(next, inner);
    }
  };

  const followCommand = (tokens: readonly Token[], { dialect, about, depth, under }: Context) => {
    const [program, ...args] = tokens;
    if (!program) return;
    words += tokens.length;
    const inner = { dialect, about: show(tokens) || about, depth: depth + 1, under: [...under, tokens] };
    if (program.unknown) return follow(uncertain('the command is not known until it runs'), inner);

    const behaviour = behaviourOf(programName(program.text), args, dialect);
    invocations.push({
      tokens,
      under,
      transparent: !!behaviour?.transparent && isSystemProgram(program.text),
    });
    for (const next of behaviour?.steps ?? []) follow(next, inner);
  };

  follow(first, { dialect: 'bash', about: whole, depth: 0, under: [] });
  if (exhausted()) uncertainties.push({ about: whole, reason: 'it has too many commands' });
  return { invocations, uncertainties };
}

// Only system programs have known behaviour: a project's own ./env could do anything.
const isSystemProgram = (path: string) => !installedName(path).includes('/');

function behaviourOf(name: string, args: readonly Token[], dialect: Dialect): Behaviour | null {
  return (
    wrapperBehaviour(name, args) ??
    shellBehaviour(name, args) ??
    builtinBehaviour(name, args, dialect) ??
    gitBehaviour(name, args)
  );
}

import { builtinBehaviour } from './builtins.js';
import type { Dialect } from './dialects.js';
import { gitBehaviour } from './git.js';
import { shellBehaviour, waitsAtPrompt } from './shells.js';
import { uncertain, run, type Behaviour, type Step } from './steps.js';
import { readScript, type Parser } from './syntax.js';
import { installedName, literal, programName, show, type Token } from './tokens.js';
import { wrapperBehaviour } from './wrappers.js';

export interface Invocation {
  tokens: readonly Token[];
  /** The wrappers that it runs under, each with its whole command. */
  under: readonly (readonly Token[])[];
  /** An allow list need not name it. */
  transparent: boolean;
}

export interface Uncertainty {
  about: string;
  reason: string;
  onlyUnderAllow?: boolean;
}

/** All that would run, and all that could not be made out. It does not depend on any rule. */
export interface ExtractedCommands {
  invocations: Invocation[];
  doubts: Uncertainty[];
}

const longestScript = 256 * 1024;
const deepestWrapping = 16;
const mostSteps = 5000;
const mostWords = 200_000;

const mostRereading = 200_000_000;

// The parser may read all that follows again for each substitution that opens.
function isTooLong(text: string): boolean {
  return text.length > longestScript || (text.match(/[$<>]\(/g)?.length ?? 0) * text.length > mostRereading;
}

interface Context {
  dialect: Dialect;
  about: string;
  depth: number;
  under: Invocation['under'];
}

export function extractCommands(parser: Parser, line: string, dialect: Dialect): ExtractedCommands {
  return survey(parser, { kind: 'script', text: line, dialect }, line);
}

export function extractCommandsFromArgv(parser: Parser, argv: readonly string[]): ExtractedCommands {
  const tokens = argv.map(literal);
  const [program = ''] = argv;
  // Each line that is sent to it will be judged in its turn.
  if (waitsAtPrompt(programName(program), tokens.slice(1))) {
    return { invocations: [{ tokens, under: [], transparent: isInstalled(program) }], doubts: [] };
  }
  return survey(parser, run(tokens), show(tokens));
}

function survey(parser: Parser, first: Step, whole: string): ExtractedCommands {
  const invocations: Invocation[] = [];
  const doubts: Uncertainty[] = [];
  let steps = 0;
  let words = 0;
  const exhausted = () => steps > mostSteps || words > mostWords;

  const follow = (step: Step, context: Context): void => {
    steps++;
    if (exhausted()) return;
    if (step.kind === 'doubt') {
      if (step.onlyIn && step.onlyIn !== context.dialect) return;
      doubts.push({ ...step, about: step.about ?? context.about });
    } else if (context.depth > deepestWrapping) {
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
    invocations.push({ tokens, under, transparent: !!behaviour?.transparent && isInstalled(program.text) });
    for (const next of behaviour?.steps ?? []) follow(next, inner);
  };

  follow(first, { dialect: 'bash', about: whole, depth: 0, under: [] });
  if (exhausted()) doubts.push({ about: whole, reason: 'it has too many commands' });
  return { invocations, doubts };
}

// A project's own ./env may do anything.
const isInstalled = (path: string) => !installedName(path).includes('/');

function behaviourOf(name: string, args: readonly Token[], dialect: Dialect): Behaviour | null {
  return (
    wrapperBehaviour(name, args) ??
    shellBehaviour(name, args) ??
    builtinBehaviour(name, args, dialect) ??
    gitBehaviour(name, args)
  );
}

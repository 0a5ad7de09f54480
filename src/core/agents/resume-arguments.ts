// Reads and rewrites the command line of an agent that the user started.
import type { AgentDefinition } from '../config/agent-schema.js';
import { fillTemplate } from '../config/agent-templates.js';
import { programName } from './recognise.js';

/** A whole id, as opposed to a search term, an index or `latest`. */
const conversationId = /^([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|ses_\w+)$/;
const selectsConversation = /^(resume|-r|--resume|--session|--session-id)$/;
const choosesOtherwise = /^--(continue|last|fork|fork-session)$/;

/** The common options that have no value, so that a word after one is a prompt. */
const takesNoValue = /^(-y|--(yolo|auto|full-auto|verbose|search|(allow-all|no-|.*dangerously-).*))$/;
/** An agent that is run with one of these may answer one prompt and exit. */
const runsOnce = /^(-p|--print|exec|run)$/;

/** The arguments that follow the agent's program, or its script. */
export function argumentsOf(argv: readonly string[]): string[] {
  const program = programName(argv);
  return argv.slice(
    Math.max(
      0,
      argv.findIndex((arg) => programName([arg]) === program),
    ) + 1,
  );
}

/** The conversation that the arguments name. */
export function conversationIdInArgs(args: readonly string[]): string | undefined {
  const words = args.flatMap((arg) => (arg.startsWith('--') ? arg.split('=') : arg));
  if (words.some((word) => choosesOtherwise.test(word))) return undefined;
  return words.find(
    (word, index) => conversationId.test(word) && selectsConversation.test(words[index - 1] ?? ''),
  );
}

/**
 * The options among an agent's arguments, without a first prompt or a choice of conversation. `isCertain` is false
 * if a word that was kept as an option's value may instead be a prompt.
 */
export function optionsIn({ prompt_flag: promptFlag }: AgentDefinition, args: readonly string[]) {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const options: string[] = [];
  for (const [index, arg] of args.slice(0, end).entries()) {
    if (!arg.startsWith('-')) continue;
    const [flag = ''] = arg.split('=');
    const next = args[index + 1];
    const value =
      flag === arg &&
      !takesNoValue.test(flag) &&
      next !== undefined &&
      next !== 'resume' &&
      !next.startsWith('-')
        ? [next]
        : [];
    // -c continues the last conversation, except in Codex, where it has a value.
    const isDropped =
      [promptFlag, '--prompt', '--prompt-interactive'].includes(flag) ||
      selectsConversation.test(flag) ||
      choosesOtherwise.test(flag) ||
      (flag === '-c' && !value[0]?.includes('=')) ||
      conversationId.test(value[0] ?? '');
    if (!isDropped) options.push(arg, ...value);
  }
  const mayHavePrompt = options.some((word) => !word.startsWith('-') && /\s/.test(word));
  return { options, isCertain: !mayHavePrompt && !args.some((arg) => runsOnce.test(arg)) };
}

export const resumeArgs = ({ resume = [] }: AgentDefinition, id: string) =>
  resume.map((arg) => fillTemplate(arg, { id }));

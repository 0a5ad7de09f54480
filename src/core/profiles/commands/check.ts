import type { CommandRule, CommandRules } from '../../store/profile-format.js';
import { dialectOf } from './dialects.js';
import { allowMatcher, stopMatcher } from './matching.js';
import { best, readPattern, type Pattern } from './patterns.js';
import {
  extractCommandsFromArgv,
  extractCommands,
  type Invocation,
  type ExtractedCommands,
} from './extract.js';
import type { Parser } from './syntax.js';
import { show } from './tokens.js';

export interface Violation {
  verdict: 'ask' | 'deny';
  cause: 'rule' | 'not_listed' | 'unjudgeable';
  /** The rule's text, if the cause is a rule. */
  rule: string | null;
  /** The rule's own reason, or why the command cannot be judged. */
  reason?: string;
  /** The simple command, or the construct, that it is about. */
  command: string;
  layer: number;
}

type Objection = Omit<Violation, 'layer'>;

interface Stop {
  verdict: Violation['verdict'];
  rule: CommandRule;
  pattern: Pattern;
}

const restricts = ({ allow, ask, deny }: CommandRules) => allow !== undefined || ask.length + deny.length > 0;

export const hasRules = (layers: readonly CommandRules[]): boolean => layers.some(restricts);

/** Every objection to a line typed at a shell's prompt, denials first. None means that it may run. */
export function checkLine(
  line: string,
  layers: readonly CommandRules[],
  shell = 'bash',
): Promise<Violation[]> {
  return judge(layers, (parser) => extractCommands(parser, line, dialectOf(shell)));
}

/** The same for a program that is launched without a shell. */
export function checkArgv(argv: readonly string[], layers: readonly CommandRules[]): Promise<Violation[]> {
  return judge(layers, (parser) => extractCommandsFromArgv(parser, argv));
}

async function judge(
  layers: readonly CommandRules[],
  look: (parser: Parser) => ExtractedCommands,
): Promise<Violation[]> {
  if (!hasRules(layers)) return [];
  const parser = await import('unbash');
  const survey = look(parser);
  // No layer sees another, which is why adding one can only add findings.
  const findings = layers.flatMap((rules, layer) =>
    restricts(rules) ? objections(parser, survey, rules).map((objection) => ({ ...objection, layer })) : [],
  );
  const distinct = [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()];
  return ['deny', 'ask'].flatMap((verdict) => distinct.filter((finding) => finding.verdict === verdict));
}

function objections(
  parser: Parser,
  { invocations, doubts }: ExtractedCommands,
  rules: CommandRules,
): Objection[] {
  const stops: Stop[] = [];
  const unreadable: Objection[] = [];
  for (const verdict of ['deny', 'ask'] as const) {
    for (const rule of rules[verdict]) {
      const pattern = readPattern(parser, rule.command);
      if (pattern) stops.push({ verdict, rule, pattern });
      // Skipping it would let through, in silence, what its author meant to stop.
      else unreadable.push(unjudgeable(rule.command, `this ${verdict} rule is not the words of one command`));
    }
  }
  const allowed = rules.allow
    ?.map(({ command }) => readPattern(parser, command))
    .filter((pattern) => pattern !== null);

  return [
    ...invocations.flatMap((invocation) => objectionsTo(invocation, stops, allowed)),
    ...doubts
      .filter(({ onlyUnderAllow }) => allowed !== undefined || !onlyUnderAllow)
      .map(({ about, reason }) => unjudgeable(about, reason)),
    ...unreadable,
  ];
}

function objectionsTo(invocation: Invocation, stops: readonly Stop[], allowed?: Pattern[]): Objection[] {
  const command = show(invocation.tokens);
  const stopMatch = stopMatcher(invocation);
  const matches = stops.map((stop) => ({ ...stop, match: stopMatch(stop.pattern) }));
  const byRule = (verdict: Violation['verdict']) =>
    matches
      .filter((stop) => stop.match === 'yes' && stop.verdict === verdict)
      .map(({ rule: { command: rule, reason } }): Objection => {
        return { verdict, cause: 'rule', rule, ...(reason === undefined ? {} : { reason }), command };
      });

  const denials = byRule('deny');
  if (denials.length > 0) return denials;

  const asks = byRule('ask');
  const open = matches
    .filter(({ match }) => match === 'maybe')
    .map(({ verdict, rule }) => unjudgeable(command, `it may match the ${verdict} rule "${rule.command}"`));
  if (!allowed || invocation.transparent || asks.length > 0) return [...asks, ...open];

  // An ask rule names a command too: `sudo apt` asks for what sudo runs, and does not refuse it.
  const named = [
    ...allowed,
    ...stops.filter(({ verdict }) => verdict === 'ask').map(({ pattern }) => pattern),
  ];
  const listed = best(named.map(allowMatcher(invocation)));
  if (listed === 'no') return [{ verdict: 'deny', cause: 'not_listed', rule: null, command }];
  return listed === 'yes' || open.length > 0
    ? open
    : [unjudgeable(command, 'it may not be on the allow list')];
}

// It names no rule, so that a standing approval of a rule never covers what nobody could read.
function unjudgeable(command: string, reason: string): Objection {
  return { verdict: 'ask', cause: 'unjudgeable', rule: null, reason, command };
}

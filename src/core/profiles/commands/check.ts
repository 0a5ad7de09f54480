import type { CommandRule, CommandRules } from '../../store/profile-format.js';
import { dialectOf } from './dialects.js';
import { allowMatcher, blockingMatcher } from './matching.js';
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
  /** The reason given in the rule, or why the command cannot be analysed. */
  reason?: string;
  /** The simple command or shell construct that caused the violation. */
  command: string;
  layer: number;
}

type LayerViolation = Omit<Violation, 'layer'>;

interface BlockingRule {
  verdict: Violation['verdict'];
  rule: CommandRule;
  pattern: Pattern;
}

const restricts = ({ allow, ask, deny }: CommandRules) => allow !== undefined || ask.length + deny.length > 0;

export const hasRules = (layers: readonly CommandRules[]): boolean => layers.some(restricts);

/** Checks a line typed at a shell prompt. Returns the violations, denials first, or none if it may run. */
export function checkLine(
  line: string,
  layers: readonly CommandRules[],
  shell = 'bash',
): Promise<Violation[]> {
  return check(layers, (parser) => extractCommands(parser, line, dialectOf(shell)));
}

/** Like `checkLine`, for a program that is launched without a shell. */
export function checkArgv(argv: readonly string[], layers: readonly CommandRules[]): Promise<Violation[]> {
  return check(layers, (parser) => extractCommandsFromArgv(parser, argv));
}

async function check(
  layers: readonly CommandRules[],
  extract: (parser: Parser) => ExtractedCommands,
): Promise<Violation[]> {
  if (!hasRules(layers)) return [];
  const parser = await import('unbash');
  const extracted = extract(parser);
  // Each layer is checked independently, so adding a layer can only add violations.
  const violations = layers.flatMap((rules, layer) =>
    restricts(rules)
      ? checkLayer(parser, extracted, rules).map((violation) => ({ ...violation, layer }))
      : [],
  );
  const distinct = [
    ...new Map(violations.map((violation) => [JSON.stringify(violation), violation])).values(),
  ];
  return ['deny', 'ask'].flatMap((verdict) => distinct.filter((violation) => violation.verdict === verdict));
}

function checkLayer(
  parser: Parser,
  { invocations, uncertainties }: ExtractedCommands,
  rules: CommandRules,
): LayerViolation[] {
  const blockingRules: BlockingRule[] = [];
  const invalidRules: LayerViolation[] = [];
  for (const verdict of ['deny', 'ask'] as const) {
    for (const rule of rules[verdict]) {
      const pattern = readPattern(parser, rule.command);
      if (pattern) blockingRules.push({ verdict, rule, pattern });
      // Ignoring an invalid rule would silently allow what it was meant to block.
      else invalidRules.push(unjudgeable(rule.command, `this ${verdict} rule is not a simple command`));
    }
  }
  const allowed = rules.allow
    ?.map(({ command }) => readPattern(parser, command))
    .filter((pattern) => pattern !== null);

  return [
    ...invocations.flatMap((invocation) => checkInvocation(invocation, blockingRules, allowed)),
    ...uncertainties
      .filter(({ onlyUnderAllow }) => allowed !== undefined || !onlyUnderAllow)
      .map(({ about, reason }) => unjudgeable(about, reason)),
    ...invalidRules,
  ];
}

function checkInvocation(
  invocation: Invocation,
  blockingRules: readonly BlockingRule[],
  allowed?: Pattern[],
): LayerViolation[] {
  const command = show(invocation.tokens);
  const matchRule = blockingMatcher(invocation);
  const matches = blockingRules.map((blocking) => ({ ...blocking, match: matchRule(blocking.pattern) }));
  const byRule = (verdict: Violation['verdict']) =>
    matches
      .filter((blocking) => blocking.match === 'yes' && blocking.verdict === verdict)
      .map(({ rule: { command: rule, reason } }): LayerViolation => {
        return { verdict, cause: 'rule', rule, ...(reason === undefined ? {} : { reason }), command };
      });

  const denials = byRule('deny');
  if (denials.length > 0) return denials;

  const asks = byRule('ask');
  const possibleMatches = matches
    .filter(({ match }) => match === 'maybe')
    .map(({ verdict, rule }) => unjudgeable(command, `it may match the ${verdict} rule "${rule.command}"`));
  if (!allowed || invocation.transparent || asks.length > 0) return [...asks, ...possibleMatches];

  // Ask rules count as listed too: with an ask rule `sudo apt`, the inner `apt` needs approval but is not
  // denied.
  const named = [
    ...allowed,
    ...blockingRules.filter(({ verdict }) => verdict === 'ask').map(({ pattern }) => pattern),
  ];
  const listed = best(named.map(allowMatcher(invocation)));
  if (listed === 'no') return [{ verdict: 'deny', cause: 'not_listed', rule: null, command }];
  return listed === 'yes' || possibleMatches.length > 0
    ? possibleMatches
    : [unjudgeable(command, 'it may not be on the allow list')];
}

// Has no rule, so that a permanent approval of a rule never covers a command that could not be analysed.
function unjudgeable(command: string, reason: string): LayerViolation {
  return { verdict: 'ask', cause: 'unjudgeable', rule: null, reason, command };
}

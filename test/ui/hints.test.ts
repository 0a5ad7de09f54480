import { readdirSync, readFileSync } from 'node:fs';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { exitStatuses, LeasemuxError } from '../../src/core/errors.js';
import { explainError, explainWarning } from '../../src/ui/state/hints.js';
import { readBindings } from '../../src/ui/state/keys.js';

const rebound = { take: 'T', answer: 'A', restart: 'R', kill: 'X', send: 'S', attach: 'e' };
const context = { ...readBindings(rebound), popup: false };
const explain = (code, hint, operation, given = context) =>
  explainError(given, new LeasemuxError(code, 'Failed.', hint), operation).replace('Failed. ', '');

test.for([
  ['lease_held', 'Run: lmx lease take a:b', 'kill', 'Press T to take it.'],
  ['lease_held', 'Any other words.', 'send', 'Press Esc, then T to take it.'],
  ['agent_blocked', 'Use --keys.', 'send', 'Press Esc, then A to answer it.'],
  ['terminal_exited', 'Run: lmx read a:b', undefined, 'Press R to restart it.'],
  ['bad_input', 'Use --to.', 'lease.handoff', "Press H to enter another agent's name, without spaces."],
  ['launch_failed', 'Fix it, or remove it: lmx kill a:b', 'restart', 'Fix it. Press X to kill it.'],
  [
    'not_found',
    'Did you mean api? Run: lmx ls',
    'kill',
    'Did you mean api? Press 1 to see the current terminals.',
  ],
  ['bad_input', 'Use --a-new-flag.', 'open', 'Fix that and try again.'],
])('%s with the hint %j, from %s, says %j', ([code, hint, operation, expected]) => {
  expect(explain(code, hint, operation)).toBe(expected);
});

test.for([
  'Run: lmx config unset mouse',
  'Run: lmx host add build --lmx PATH',
  'Run: lmx launch a:b -- make',
  'Check that this works: bwrap --unshare-user true',
  'The agents are: claude, codex',
])('a hint that no key can replace stays: %s', (hint) => {
  expect(explain('launch_failed', hint)).toBe(hint);
});

test('the popup, where keys go to the filter, names no key', () => {
  expect(explain('not_found', 'Run: lmx ls', 'attach', { ...context, popup: true })).not.toMatch(/Press|lmx/);
});

test.for([
  ['The prompt was not sent. Use lmx send.', 'The prompt was not sent. Press S to send it text.'],
  [
    'a.yml: socket_name is ignored: use --socket.',
    'a.yml: socket_name is ignored. To use another tmux server, quit and run: lmx --socket PATH',
  ],
  ['The script failed. make: unknown option --fast', 'The script failed. make: unknown option --fast'],
])('the warning %j keeps its facts', ([warning, expected]) => {
  expect(explainWarning(context, warning)).toBe(expected);
});

/** Every string in the core that mentions an lmx command or a flag, with X for each interpolated value. */
function cliTextsInCore() {
  const core = new URL('../../src/core/', import.meta.url);
  const texts = [];
  function visit(node) {
    if (ts.isStringLiteralLike(node)) texts.push(node.text);
    if (ts.isTemplateExpression(node))
      texts.push(
        [node.head, ...node.templateSpans.map(({ literal }) => literal)].map(({ text }) => text).join('X'),
      );
    ts.forEachChild(node, visit);
  }
  for (const name of readdirSync(core, { recursive: true }).filter((name) => name.endsWith('.ts')))
    visit(ts.createSourceFile(name, readFileSync(new URL(name, core), 'utf8'), ts.ScriptTarget.Latest));
  return texts.filter((text) => /^[A-Z]/.test(text) && /\blmx | --[a-z]/.test(text));
}

test('no text in the core, as the hint of any error, shows a lone flag or a command that has a key', () => {
  const commandWithKey =
    /\blmx (ls|read|send|kill|restart|attach|lease|approve|deny|(open|launch)(?!.* --))\b/;
  const loneFlag = /^((?!\b(lmx|git|tmux|ssh|bwrap) ).)*(^| )--[a-z]/;
  const isForCli = (text) => commandWithKey.test(text) || loneFlag.test(text);
  const texts = cliTextsInCore();
  expect(texts.filter(isForCli).length).toBeGreaterThan(20);
  const shown = Object.keys(exitStatuses).flatMap((code) => texts.map((text) => explain(code, text)));
  expect([...new Set(shown)].filter(isForCli)).toEqual([]);
});

// Core errors and warnings are written for the CLI, which a model may have no way to run. Here their commands
// become tools and their flags become tool arguments.
import { type ErrorCode, LeasemuxError } from '../../core/errors.js';
import { operations } from '../../core/operations/table.js';
import { namesByFlag, usageHint } from './arguments.js';
import type { Tool } from './tool.js';
import { tools } from './tools.js';

/** For errors where an agent's next step is not simply the tool for the same command. */
const hintsByCode: Partial<Record<ErrorCode, string>> = {
  lease_held: 'Wait for it: call sys_terminal_lease with action "acquire" and wait_ms, then continue.',
  lease_lost:
    'Call sys_terminal_lease with action "acquire" and wait_ms, then read the terminal before you continue.',
  lease_unreconciled: 'Ask the user to repair it by running lmx lease release on this terminal.',
  instance_mismatch: 'Nothing was done. Pane ids have changed: call sys_terminal_list for the new ones.',
  approval_required: 'Nothing was run. Tell the user, then make the same call again with approval_wait_ms.',
  agent_blocked: 'Read the dialog with sys_terminal_read, and ask the user to answer it.',
  terminal_busy:
    'Wait for it with sys_terminal_wait, answer it with sys_terminal_send, or stop it with sys_terminal_signal.',
  terminal_exited: 'Read its last output with sys_terminal_read, or start it again with sys_terminal_launch.',
};

const commands = Object.keys(operations).map((name) => name.replace('.', ' '));
const flagPattern = /(?<![\w-])--[a-z][\w-]*/g;
const commandOrFlag = new RegExp(String.raw`\blmx (${commands.join('|')})\b|${flagPattern.source}`, 'g');

const toolFor = (command: string) =>
  tools.find((tool) => tool.operations.some((name) => name.replace('.', ' ') === command));

/** Returns nothing if the sentence recommends a flag that has no tool argument. */
function translateSentence(sentence: string, calledTool: Tool): string[] {
  // A flag belongs to the command before it. Undefined after a command that only the user can run.
  let owner: Tool | undefined = calledTool;
  const unsupported: string[] = [];
  const translated = sentence.replace(commandOrFlag, (text, command?: string) => {
    if (command === undefined) {
      const name = owner ? namesByFlag(owner.arguments).get(text) : text;
      if (name === undefined) unsupported.push(text);
      return name ?? text;
    }
    owner = toolFor(command);
    const [, action] = command.split(' ');
    return owner ? `${owner.name}${action ? ` with action "${action}" on` : ''}` : text;
  });
  if (unsupported.length > 0) return [];
  return [translated.replace(/^Run:? (?=sys_)/, 'Call ')];
}

/** Translates a hint or a warning. A command that has no tool is kept, for the user to run. */
export function translateAdvice(text: string, calledTool: Tool): string {
  const translated = text
    .split(/(?<=[.?]) (?=[A-Z])/)
    .flatMap((sentence) => translateSentence(sentence, calledTool))
    .join(' ');
  const needsUser = commands.some((command) => translated.includes(`lmx ${command}`));
  return needsUser && !/\bthe user\b/i.test(translated)
    ? `Ask the user to do this. ${translated}`
    : translated;
}

/** A message may quote a command line or a program's output, whose flags are not ours to rename. */
function translateMessage({ code, message }: LeasemuxError, tool: Tool, given: object): string {
  if (code !== 'bad_input') return message;
  const names = namesByFlag(tool.arguments);
  const quotable = JSON.stringify(given);
  return message.replace(flagPattern, (flag) => (quotable.includes(flag) ? flag : (names.get(flag) ?? flag)));
}

export function translateError(error: LeasemuxError, tool: Tool, given: object): LeasemuxError {
  const { code, hint, details } = error;
  // A run that lost its exit code has its own hint: a terminal that has closed has no output left to read.
  const replacement = 'failure' in details ? undefined : hintsByCode[code];
  return new LeasemuxError(
    code,
    translateMessage(error, tool, given),
    replacement ?? (translateAdvice(hint, tool) || fallbackHint(code, tool)),
    details,
  );
}

function fallbackHint(code: ErrorCode, tool: Tool): string {
  return code === 'bad_input' ? usageHint(tool.name, tool.arguments) : 'Ask the user to resolve this.';
}

export function translateWarnings(result: object, tool: Tool): object {
  if (!('warnings' in result && Array.isArray(result.warnings))) return result;
  const warnings = result.warnings.map((warning: string) => translateAdvice(warning, tool));
  return { ...result, warnings: warnings.filter(Boolean) };
}

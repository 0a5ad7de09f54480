import { isFailure } from '../../core/errors.js';
import { operations } from '../../core/operations/table.js';
import { argument, mandatory, toolArgument } from './arguments.js';
import { maxAnswerBytes } from './reply.js';
import { DEFAULT_TIMEOUT_MS, defineTool, destructive } from './tool.js';

const { target, text, timeout } = operations.prompt.parameters;

const hints = {
  sent: 'Do not send it again. To go on waiting, call sys_terminal_wait with this address and the statuses done, blocked and error, then sys_agent_answer.',
  unsent: 'To go on waiting, call sys_agent_prompt again with the same text.',
};

export const promptTool = defineTool({
  name: 'sys_agent_prompt',
  title: 'Prompt an agent',
  description:
    'Wait until another coding agent is free, send it a prompt, and get the answer to that prompt. Check status: ' +
    '"blocked" is a dialog for the user; after "timeout", follow the hint. If truncated, pass cursor to sys_agent_answer.',
  operations: ['prompt'],
  arguments: {
    address: mandatory(toolArgument(target.kind, "The address of the agent's terminal.")),
    text: mandatory(argument(text, 'The prompt.')),
    timeout: argument(timeout, `How long to wait. Default ${DEFAULT_TIMEOUT_MS}.`, { name: 'timeout_ms' }),
  },
  // The agent's queue orders prompts, and the caller must be able to read or interrupt the agent meanwhile.
  concurrency: 'watching',
  annotations: destructive,
  async run({ call, maxReply }, { address, timeout: given, ...values }) {
    try {
      return await call('prompt', {
        ...values,
        target: address,
        timeout: given ?? DEFAULT_TIMEOUT_MS,
        maxJsonBytes: maxAnswerBytes(maxReply),
      });
    } catch (error) {
      if (!isFailure(error, 'timeout')) throw error;
      // Not an error: a model that sees one tends to repeat the call, which would send the prompt twice.
      const sent = error.details.sent === true;
      return {
        status: 'timeout',
        answer: null,
        sent,
        note: error.message,
        hint: hints[sent ? 'sent' : 'unsent'],
      };
    }
  },
});

import { operations } from '../../core/operations/table.js';
import { argument, mandatory, toolArgument } from './arguments.js';
import { maxAnswerBytes } from './reply.js';
import { defineTool, readOnly } from './tool.js';

const SHORT_FIELD_CHARACTERS = 200;

const { target, cursor } = operations.answer.parameters;

const shorten = (text: string) =>
  text.length > SHORT_FIELD_CHARACTERS ? `${text.slice(0, SHORT_FIELD_CHARACTERS)}[... cut]` : text;

export const answerTool = defineTool({
  name: 'sys_agent_answer',
  title: "Read an agent's answer",
  description:
    "Get another coding agent's whole last answer, of which its screen shows only the end. If truncated, call again with the cursor.",
  operations: ['answer'],
  arguments: {
    address: mandatory(toolArgument(target.kind, "The address of the agent's terminal.")),
    cursor: argument(cursor, 'The cursor of the previous page.', { ignoreEmpty: true }),
  },
  concurrency: 'serial',
  annotations: readOnly,
  async run({ call, maxReply }, { address, ...values }) {
    const maxJsonBytes = maxAnswerBytes(maxReply);
    const { answer, prompt, ...rest } = await call('answer', { ...values, target: address, maxJsonBytes });
    // A long prompt would leave no room for the answer.
    return { ...rest, prompt: prompt && maxJsonBytes ? shorten(prompt) : prompt, answer };
  },
});

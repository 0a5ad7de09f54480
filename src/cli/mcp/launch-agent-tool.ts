import { limits } from '../../core/limits.js';
import { delegationOperations } from '../../core/operations/definitions/delegation.js';
import { argument } from './arguments.js';
import { defineTool, destructive } from './tool.js';

const { agent, session, prompt, branch } = delegationOperations.delegate.parameters;

export const launchAgentTool = defineTool({
  name: 'sys_agent_launch',
  title: 'Launch a coding agent',
  description:
    'Start another coding agent that works for you. Use its address with sys_agent_prompt, sys_agent_answer and the terminal tools. ' +
    `Launching one that is already running is harmless. At most ${limits.delegatedAgents} run at once, so close it when it has finished.`,
  operations: ['delegate'],
  arguments: {
    agent: argument(agent, 'Such as claude, codex, gemini or opencode.'),
    session: argument(session, 'Any key that you choose, such as "review". Each key is a separate agent.'),
    prompt: argument(prompt, 'Its first prompt. The call does not wait for the answer.', {
      ignoreEmpty: true,
    }),
    branch: argument(
      branch,
      'A new branch. The agent then works in its own git worktree, from your last commit.',
      {
        ignoreEmpty: true,
      },
    ),
  },
  concurrency: 'serial',
  annotations: { ...destructive, idempotentHint: true },
  async run({ call }, values) {
    const { outcome, terminal, promptDelivered, warnings = [] } = await call('delegate', values);
    if (promptDelivered === false)
      warnings.push('It was already running, so the prompt was not delivered. Use sys_agent_prompt.');
    return { address: terminal.address, status: outcome, ...(warnings.length > 0 && { warnings }) };
  },
});

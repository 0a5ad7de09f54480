import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { dialects } from './dialects.js';

/** Words in a prompt that choose what the model does. Any other prompt gets a short answer. */
export const cues = {
  command: 'CUE_COMMAND',
  unasked: 'CUE_UNASKED',
  mcp: 'CUE_MCP',
  hold: 'CUE_HOLD',
  long: 'CUE_LONG',
  fail: 'CUE_FAIL',
};

/** The command that the model requests writes its environment to this file in the project. */
export const commandOutput = 'command-env.txt';

const command = `touch ${commandOutput} && env > ${commandOutput}`;
const description = 'Save the environment';
const shellTools = {
  Bash: { command, description },
  bash: { command, description },
  run_shell_command: { command, description },
  run_commands: { commands: [command] },
  // Codex asks for permission only when a command wants out of its sandbox.
  exec_command: { cmd: command, sandbox_permissions: 'require_escalated', justification: description },
};

// Claude and Crush put a long paste in tags, and Cline every prompt. Any other text in tags is context that an agent added.
const withoutPasteTags = (text) => text.replace(/<\/?(?:pasted_content|user_input|file)\b[^>]*>/g, '');
// Copilot and Crush add their context to the prompt's own text.
const withoutInlineContext = (text) =>
  text.replace(/<(current_datetime|system_reminder|system_info)>[^]*?<\/\1>/g, '');
const isContext = (text) => /^\s*<[\w-]+[ >]/.test(text);

/** The latest prompt or tool result in a conversation. */
function newest(messages) {
  for (const { said, toolResults } of messages.toReversed()) {
    const prompt = said
      .map(withoutPasteTags)
      .map(withoutInlineContext)
      .findLast((text) => text.trim() !== '' && !isContext(text));
    if (prompt !== undefined) return { prompt };
    if (toolResults.length > 0) return { toolResult: JSON.stringify(toolResults) };
  }
  return {};
}

function callFor(prompt, tools, mcpCall) {
  const tool = tools.find(({ name = '' }) =>
    prompt.includes(cues.mcp)
      ? name.endsWith(mcpCall.name)
      : prompt.includes(cues.command) && Object.hasOwn(shellTools, name),
  );
  // With its prompts off, Codex rejects a command that asks for permission.
  if (tool?.name === 'exec_command' && prompt.includes(cues.unasked))
    return { ...tool, input: { cmd: command } };
  return tool && { ...tool, input: shellTools[tool.name] ?? mcpCall.input };
}

function refuse(response, code, message) {
  response.writeHead(code, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', code, message } }));
}

/** A mock model server on loopback. It records every prompt and tool result that it receives. */
export async function startModel() {
  const prompts = [];
  const toolResults = [];
  const histories = [];
  const held = [];
  let mcpCall;
  let replies = 0;
  let streaming = 0;

  async function* answer(prompt) {
    if (prompt.includes(cues.hold)) {
      const released = new Promise((release) => held.push(release));
      yield 'Looking into it.\n\n';
      await released;
    }
    // Taller than the screen, and slow enough to be sampled.
    for (let line = 1; prompt.includes(cues.long) && line <= 80; line++) {
      yield `Finding ${line}.\n\n`;
      await delay(100);
    }
    yield 'That is finished.';
  }

  /** Returns null to reject the request. */
  function replyTo(body, { tools, messages }) {
    // A request for a title offers no tools or demands JSON, and is not a turn of the conversation.
    if (body.text?.format || body.output_config?.format) return { pieces: ['{"title":"Trial"}'] };
    if (tools.length === 0) return { pieces: ['Trial'] };
    const { prompt = '', toolResult } = newest(messages);
    if (toolResult) toolResults.push(toolResult);
    else prompts.push(prompt);
    histories.push(messages.flatMap(({ said }) => said).join('\n'));
    if (prompt.includes(cues.fail)) return null;
    const call = callFor(prompt, tools, mcpCall);
    return { call, pieces: call ? [] : answer(prompt) };
  }

  const server = createServer(async (request, response) => {
    const dialect = dialects.find(({ serves }) => serves.test(request.url));
    const body = await json(request).catch(() => null);
    if (!dialect || !body || request.url.includes('count_tokens')) return refuse(response, 404, 'Not served');
    const reply = replyTo(body, dialect.read(body));
    if (!reply) return refuse(response, 400, 'The model was told to fail');
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    streaming++;
    for await (const event of dialect.stream({ id: `reply_${++replies}`, ...reply })) {
      if (event.type) response.write(`event: ${event.type}\n`);
      response.write(`data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`);
    }
    streaming--;
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    prompts,
    toolResults,
    /** All the user's text in each request, including the earlier turns. */
    histories,
    /** Sets the tool call that `cues.mcp` asks for. */
    willCall: (name, input) => (mcpCall = { name, input }),
    /** How many replies are still being sent. */
    streaming: () => streaming,
    isHolding: () => held.length > 0,
    /** Finishes the answers that `cues.hold` keeps open. */
    release: () => held.splice(0).forEach((release) => release()),
    close: () => server.close().closeAllConnections(),
  };
}

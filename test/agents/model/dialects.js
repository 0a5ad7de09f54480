// The model APIs that the agents speak. Each dialect reads a request as
// { tools, messages: [{ said, toolResults }] }, and streams a reply of { call } or { pieces } of text.

const list = (value) => [value ?? []].flat();
const textsIn = (content) =>
  list(content)
    .map((part) => (typeof part === 'string' ? part : part.text))
    .filter((text) => typeof text === 'string');

const anthropic = {
  serves: /\/messages/,
  read: (body) => ({
    tools: list(body.tools).map(({ name }) => ({ name })),
    messages: list(body.messages)
      .filter(({ role }) => role === 'user')
      .map(({ content }) => ({
        said: textsIn(content),
        toolResults: list(content).filter(({ type }) => type === 'tool_result'),
      })),
  }),
  async *stream({ id, call, pieces }) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const delta = (change) => ({ type: 'content_block_delta', index: 0, delta: change });
    yield {
      type: 'message_start',
      message: { id, type: 'message', role: 'assistant', model: 'mock', content: [], usage },
    };
    yield {
      type: 'content_block_start',
      index: 0,
      content_block: call ? { type: 'tool_use', id, name: call.name, input: {} } : { type: 'text', text: '' },
    };
    if (call) yield delta({ type: 'input_json_delta', partial_json: JSON.stringify(call.input) });
    for await (const text of pieces) yield delta({ type: 'text_delta', text });
    yield { type: 'content_block_stop', index: 0 };
    yield { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage };
    yield { type: 'message_stop' };
  },
};

const openAiResponses = {
  serves: /\/responses/,
  read(body) {
    const items = list(body.input);
    const offered = [body, ...items].flatMap(({ tools }) => list(tools));
    return {
      tools: offered.flatMap(({ name, tools }) =>
        tools ? tools.map((tool) => ({ name: tool.name, namespace: name })) : { name },
      ),
      messages: items.map((item) => ({
        said: item.role === 'user' ? textsIn(item.content) : [],
        toolResults: item.type?.endsWith('_output') ? [item.output] : [],
      })),
    };
  },
  async *stream({ id, call, pieces }) {
    const message = (...content) => ({ type: 'message', id, role: 'assistant', content });
    yield { type: 'response.created', response: { id } };
    if (!call) yield { type: 'response.output_item.added', item: message() };
    let text = '';
    for await (const delta of pieces) {
      text += delta;
      yield { type: 'response.output_text.delta', item_id: id, delta };
    }
    const item = call
      ? {
          type: 'function_call',
          call_id: id,
          name: call.name,
          namespace: call.namespace,
          arguments: JSON.stringify(call.input),
        }
      : message({ type: 'output_text', text });
    yield { type: 'response.output_item.done', item };
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    yield { type: 'response.completed', response: { id, usage } };
  },
};

const openAiChat = {
  serves: /\/chat\/completions/,
  read: (body) => ({
    tools: list(body.tools).map((tool) => ({ name: tool.function.name })),
    messages: list(body.messages).map(({ role, content }) => ({
      said: role === 'user' ? textsIn(content) : [],
      toolResults: role === 'tool' ? [content] : [],
    })),
  }),
  async *stream({ id, call, pieces }) {
    const chunk = (delta, reason = null) => ({
      id,
      object: 'chat.completion.chunk',
      choices: [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason: reason }],
    });
    if (call) {
      const wanted = { name: call.name, arguments: JSON.stringify(call.input) };
      yield chunk({ tool_calls: [{ index: 0, id, type: 'function', function: wanted }] });
    }
    for await (const content of pieces) yield chunk({ content });
    yield chunk({}, call ? 'tool_calls' : 'stop');
    yield { ...chunk({}), choices: [], usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 } };
    yield '[DONE]';
  },
};

const gemini = {
  serves: /:streamGenerateContent/,
  read: (body) => ({
    tools: list(body.tools).flatMap((group) =>
      list(group.functionDeclarations).map(({ name }) => ({ name })),
    ),
    messages: list(body.contents)
      .filter(({ role }) => role === 'user')
      .map(({ parts }) => ({
        said: textsIn(parts),
        toolResults: parts.flatMap((part) => list(part.functionResponse)),
      })),
  }),
  async *stream({ call, pieces }) {
    const chunk = (part, finishReason) => ({
      candidates: [{ content: { role: 'model', parts: [part] }, finishReason }],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    });
    for await (const text of pieces) yield chunk({ text });
    yield chunk(call ? { functionCall: { name: call.name, args: call.input } } : { text: '' }, 'STOP');
  },
};

export const dialects = [anthropic, openAiResponses, openAiChat, gemini];

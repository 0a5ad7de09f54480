import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { asFailure, type ErrorCode } from '../../core/errors.js';
import { firstInJson } from '../../core/format/text.js';

type Fields = Record<string, unknown>;

/** As they appear in `clientInfo.name`. */
const codingAgents =
  /^(claude[ -]code|codex|gemini-cli|opencode|qwen|cursor|cline|goose|(github[ -])?copilot)/i;

export const isCodingAgent = (clientName = '') => codingAgents.test(clientName);

export const jsonBytes = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

/** The operation has fitted these, and a cursor pages through them, so to cut one would lose text. */
const pagedFields = ['output', 'screen', 'cursor'];
const CUT_MARK = '[... cut]';
const SHORTEST_TEXT = 64;

// The core's hints name CLI commands, which a model may have no way to run.
const hints: Partial<Record<ErrorCode, string>> = {
  lease_held: 'Wait for it: call sys_terminal_lease with action "acquire" and wait_ms, then go on.',
  instance_mismatch: 'Nothing was done. Pane ids have changed: call sys_terminal_list for the new ones.',
  approval_required:
    'Nothing was run. Tell the developer, then make the same call again with approval_wait_ms.',
  terminal_busy:
    'Wait for it with sys_terminal_wait, answer it with sys_terminal_send, or stop it with sys_terminal_signal.',
  terminal_exited: 'Read its last output with sys_terminal_read, or start it again with sys_terminal_launch.',
};

/** With each text and list in it cut to about `maxBytes`, and marked as cut. */
function shortened(value: unknown, maxBytes: number): unknown {
  if (typeof value !== 'object' && typeof value !== 'string') return value;
  if (value === null || jsonBytes(value) <= maxBytes) return value;
  if (typeof value === 'string')
    return (
      firstInJson(Buffer.from(value), maxBytes)
        .toString()
        .replace(/\ufffd$/, '') + CUT_MARK
    );
  if (!Array.isArray(value))
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, shortened(part, maxBytes)]));
  const items = value.map((item) => shortened(item, maxBytes));
  const kept = firstItems(items, maxBytes);
  return kept.length < items.length ? [...kept, CUT_MARK] : kept;
}

/** As many as fit in `maxBytes` of JSON, and at least one. */
export function firstItems<T>(items: readonly T[], maxBytes: number): T[] {
  let used = 0;
  return items.filter((item, index) => (used += jsonBytes(item) + 1) <= maxBytes || index === 0);
}

/** What no cursor pages through, such as a long name in an error, is cut until the reply fits. */
export function fitted(content: Fields, maxBytes: number): Fields {
  let fields = content;
  for (
    let each = maxBytes;
    jsonBytes(fields) > maxBytes && each >= SHORTEST_TEXT;
    each = Math.floor(each * 0.8)
  ) {
    const entries = Object.entries(content);
    fields = Object.fromEntries(
      entries.map(([key, value]) => [key, pagedFields.includes(key) ? value : shortened(value, each)]),
    );
  }
  return fields;
}

/** A client that cuts a reply keeps its start, so the outcome comes first and the long text last. */
function ordered({ output, screen, ...rest }: Fields): Fields {
  return {
    ...('exitCode' in rest && { exitCode: rest.exitCode }),
    ...rest,
    ...(output !== undefined && { output }),
    ...(screen !== undefined && { screen }),
  };
}

export function reply(content: object, maxBytes: number, isError = false): CallToolResult {
  const fields = fitted(ordered({ ...content }), maxBytes);
  return {
    content: [{ type: 'text', text: JSON.stringify(fields) }],
    structuredContent: fields,
    ...(isError && { isError }),
  };
}

export function failureReply(error: unknown, maxBytes: number): CallToolResult {
  const { code, message, hint, details } = asFailure(error);
  // A terminal that has closed has no output left to read.
  const ownHint = 'failure' in details ? undefined : hints[code];
  return reply({ ...details, error: message, code, hint: ownHint ?? hint }, maxBytes, true);
}

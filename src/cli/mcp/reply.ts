import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { LeasemuxError } from '../../core/errors.js';
import { firstInJson } from '../../core/format/text.js';

type Fields = Record<string, unknown>;

/** Matches the `clientInfo.name` of known coding agents. */
const codingAgents =
  /^(claude[ -]code|codex|gemini-cli|opencode|qwen|cursor|cline|goose|(github[ -])?copilot)/i;

export const isCodingAgent = (clientName = '') => codingAgents.test(clientName);

const jsonBytes = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

/** Bytes reserved for the fields around an agent's answer. */
const ANSWER_FIELD_BYTES = 1500;

export const maxAnswerBytes = (maxReply: number) =>
  maxReply === Infinity ? undefined : Math.max(maxReply - ANSWER_FIELD_BYTES, maxReply >> 2);

/** Never truncated here: the operation has already sized them, and the cursor would skip any text removed. */
const pagedFields = ['output', 'screen', 'answer', 'cursor'];
const CUT_MARK = '[... cut]';
const MIN_FIELD_BYTES = 64;

/** Truncates each string and array in `value` to about `maxBytes`, and marks the cut. */
function truncate(value: unknown, maxBytes: number): unknown {
  if (typeof value !== 'object' && typeof value !== 'string') return value;
  if (value === null || jsonBytes(value) <= maxBytes) return value;
  if (typeof value === 'string')
    return (
      firstInJson(Buffer.from(value), maxBytes)
        .toString()
        .replace(/\ufffd$/, '') + CUT_MARK
    );
  if (!Array.isArray(value))
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, truncate(part, maxBytes)]));
  const items = value.map((item) => truncate(item, maxBytes));
  const kept = firstItems(items, maxBytes);
  return kept.length < items.length ? [...kept, CUT_MARK] : kept;
}

/** The leading items that fit in `maxBytes` of JSON. Always includes the first. */
export function firstItems<T>(items: readonly T[], maxBytes: number): T[] {
  let used = 0;
  return items.filter((item, index) => (used += jsonBytes(item) + 1) <= maxBytes || index === 0);
}

/** Truncates the fields that are not paged, such as a long name in an error, until the reply fits. */
function fitToSize(content: Fields, maxBytes: number): Fields {
  let fields = content;
  for (
    let fieldBytes = maxBytes;
    jsonBytes(fields) > maxBytes && fieldBytes >= MIN_FIELD_BYTES;
    fieldBytes = Math.floor(fieldBytes * 0.8)
  ) {
    const entries = Object.entries(content);
    fields = Object.fromEntries(
      entries.map(([key, value]) => [key, pagedFields.includes(key) ? value : truncate(value, fieldBytes)]),
    );
  }
  return fields;
}

/** A client that truncates a reply keeps its start, so the outcome goes first and the long text last. */
function outcomeFirst({ output, screen, ...rest }: Fields): Fields {
  return {
    ...('exitCode' in rest && { exitCode: rest.exitCode }),
    ...rest,
    ...(output !== undefined && { output }),
    ...(screen !== undefined && { screen }),
  };
}

export function reply(content: object, maxBytes: number, isError = false): CallToolResult {
  const fields = fitToSize(outcomeFirst({ ...content }), maxBytes);
  return {
    content: [{ type: 'text', text: JSON.stringify(fields) }],
    structuredContent: fields,
    ...(isError && { isError }),
  };
}

export function failureReply(
  { code, message, hint, details }: LeasemuxError,
  maxBytes: number,
): CallToolResult {
  return reply({ ...details, error: message, code, hint }, maxBytes, true);
}

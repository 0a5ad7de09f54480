import fc from 'fast-check';
import { expect, test } from 'vitest';
import { messagesOf } from '../../src/core/agents/transcripts/last-turn.js';
import { layouts, linesOf, stored } from '../support/transcripts.js';
import { anyText, check, expectNoHang, jsonWith, mutated } from './inputs.js';

const names = Object.keys(layouts);
const anyValue = fc.oneof(
  fc.constantFrom(null, true, -1, 1e308, [], [null], {}),
  anyText,
  jsonWith(['type', 'text', 'content', 'role', 'message'], ['text', 'user', 'assistant']),
);

/** `value` with one part replaced. Each of `steps` chooses a child. */
function replaced(value, [step, ...steps], replacement) {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  if (step === undefined || keys.length === 0) return replacement;
  const key = keys[step % keys.length];
  const copy = Array.isArray(value) ? [...value] : { ...value };
  return Object.assign(copy, { [key]: replaced(value[key], steps, replacement) });
}

/** A real transcript, in which some fields have another type or value, as after an update of the agent. */
const withChangedFields = (lines) =>
  fc
    .array(fc.tuple(fc.nat(), fc.array(fc.nat(), { minLength: 1, maxLength: 5 }), anyValue), {
      minLength: 10,
      maxLength: 30,
    })
    .map((changes) => {
      const records = lines.map((line) => JSON.parse(line));
      for (const [at, steps, value] of changes)
        records[at % lines.length] = replaced(records[at % lines.length], steps, value);
      return records.map((record) => JSON.stringify(record));
    });

async function expectWellFormed(name, lines) {
  const { open, turn } = await stored(name, lines);
  const transcript = open();
  if (!transcript) return;
  const { prompt, answer, error, usage } = turn();
  const texts = [
    prompt,
    answer,
    error,
    await transcript.title?.(),
    ...messagesOf(transcript.entries()).map(({ text }) => text),
  ];
  expect(texts.filter((text) => typeof (text ?? '') !== 'string')).toEqual([]);
  expect(Object.values(usage ?? {}).filter((count) => typeof count !== 'number')).toEqual([]);
}

test.for(names)('%s: whatever its fields hold, a transcript gives only text and counts', (name) =>
  check(withChangedFields(linesOf(name)), (lines) => expectWellFormed(name, lines), 40),
);

const jsonLines = names.filter((name) => name !== 'opencode');

test.for(jsonLines)('%s: so does a damaged file', (name) =>
  check(
    mutated(fc.constant(linesOf(name).join('\n')), anyText),
    (text) => expectWellFormed(name, [text]),
    20,
  ),
);

test.for(jsonLines)('%s: a deeply nested record is skipped', async (name) => {
  const nested = `${'['.repeat(200_000)}${']'.repeat(200_000)}`;
  const { turn } = await stored(name, [...linesOf(name), `{"type":${nested},"message":${nested}}`]);
  await expectNoHang(turn);
  expect(turn().prompt).toBe('Once more');
});

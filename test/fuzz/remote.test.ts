import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect } from 'vitest';
import { LeasemuxError } from '../../src/core/errors.js';
import { encode, parseCallerMessage, parseHostMessage } from '../../src/core/operations/remote/protocol.js';
import { serve } from '../../src/core/operations/remote/serve.js';
import { boundedLines } from '../../src/core/system/lines.js';
import { test } from '../support/world.js';
import { anyText, check, checkNoHang, jsonWith, mutated } from './inputs.js';

const keys = [
  'id',
  'request',
  'cancel',
  'name',
  'input',
  'actor',
  'limits',
  'names',
  'file',
  'operationId',
  'hello',
  'result',
  'error',
  'progress',
  'code',
  'message',
  'hint',
];
const junk = jsonWith(keys, ['you', 'not_found']);

test('a message is one line, and comes back after whatever an rc file has printed', async () => {
  await check(fc.tuple(anyText, anyText), ([noise, text]) => {
    const [call, answer] = [
      { id: 1, request: { name: 'send', actor: 'you', input: { text } } },
      { id: 1, result: { text } },
    ];
    expect(encode(call)).toMatch(/^.*\n$/);
    expect(parseCallerMessage(noise + encode(call))).toEqual(call);
    expect(parseHostMessage(noise + encode(answer))).toEqual(answer);
  });
  await checkNoHang(['\x1elmx ', '[', '{"id":', '"', '1'], (line) => [
    parseHostMessage(line),
    parseCallerMessage(line),
  ]);
});

test('what a host says is passed over, or has the shape that its reader needs', async () => {
  const lines = junk.map((message) => encode({ id: 1, ...message }));
  await check(
    fc.oneof(lines, mutated(lines, anyText)),
    (line) => {
      const message = parseHostMessage(line) ?? {};
      if ('hello' in message) expect(message.hello.protocol).toBeTypeOf('number');
      if ('progress' in message) expect(message.progress).toBeTypeOf('string');
      if ('result' in message) expect(message.result).toBeInstanceOf(Object);
      if ('error' in message) expect(LeasemuxError.fromJSON(message.error).hint).toBeTypeOf('string');
      expect(message).toBeInstanceOf(Object);
    },
    400,
  );
});

test('a server answers each numbered call once, and never with a fault of its own', async ({ world }) => {
  const request = fc.oneof(
    junk,
    junk.map((damage) => ({ name: 'config.get', actor: 'you', input: { name: 'bell' }, ...damage })),
    fc.jsonValue(),
  );
  await check(
    fc.tuple(fc.array(request, { maxLength: 8 }), anyText),
    async ([requests, noise]) => {
      const lines = [`${noise}\n`, ...requests.map((one, index) => encode({ id: index + 1, request: one }))];
      const answers = [];
      const options = { env: world.env, cwd: world.home, version: '0' };
      await serve(options, Readable.from(lines.map((line) => Buffer.from(line))), (line) =>
        answers.push(parseHostMessage(line)),
      );
      const numbered = answers.filter(({ id }) => id);
      expect(numbered.map(({ id }) => id).sort()).toEqual(requests.map((_, index) => index + 1));
      expect(numbered.filter(({ error }) => error?.code === 'internal')).toEqual([]);
    },
    60,
  );
});

test('lines come back however they are cut into chunks, and a long one is only reported', async () => {
  const line = anyText.map((text) => text.toWellFormed().replaceAll('\n', ''));
  await check(
    fc.tuple(fc.array(line), fc.integer({ min: 1, max: 40 })),
    async ([lines, size]) => {
      const bytes = Buffer.from(lines.map((one) => `${one}\n`).join(''));
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      );
      const read = [];
      for await (const one of boundedLines(Readable.from(chunks), 12))
        read.push(typeof one === 'string' ? one : 'long');
      expect(read).toEqual(lines.map((one) => (Buffer.byteLength(one) > 12 ? 'long' : one)));
    },
    100,
  );
});

test('an error code of a newer lmx is still a failure here, and a senseless answer ends its call', () => {
  const newer = { code: 'brand_new', message: 'm', hint: 'h' };
  expect(parseHostMessage(encode({ id: 1, error: newer })).error).toEqual({
    ...newer,
    code: 'internal',
    hostCode: 'brand_new',
  });
  expect(parseHostMessage(encode({ id: 1, result: null })).error.code).toBe('outcome_unknown');
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OutputFilter } from '../../src/core/terminals/run/recording.js';

const mark = (word, nonce = 'abc') => `\x1b]7701;${nonce};${word}\x07`;
const noise = [
  '\x1b[1;31m',
  '\x1b]0;title\x07',
  '\x1b]8;;x\x1b\\',
  '\x1b(B',
  '\x1b[?2004l',
  mark('end=9', 'other'),
];
const piece = fc.oneof(
  fc.constantFrom('a', '项', '\t', '[', ']').map((text) => [text, text]),
  fc.constantFrom(['\r\n', '\n'], ['\r\r\n', '\r\n'], ['\rx', '\rx']),
  fc.constantFrom(...noise).map((sequence) => [sequence, '']),
);

test('the output between the marks is the same however the stream is cut', () => {
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), fc.integer({ min: 1, max: 40 }), (pieces, size) => {
      const stream = Buffer.from(
        `$ echo\r\n${mark('start')}${pieces.map(([sent]) => sent).join('')}${mark('end=3')}$ `,
      );
      const filter = new OutputFilter('abc');
      const output = [];
      for (let start = 0; start < stream.length; start += size)
        output.push(filter.feed(stream.subarray(start, start + size)));
      expect(Buffer.concat(output).toString()).toBe(pieces.map(([, meant]) => meant).join(''));
      expect(filter.end).toEqual({ exitCode: 3, shellExited: false });
    }),
    { numRuns: 300 },
  );
});

import fc from 'fast-check';
import { expect } from 'vitest';
import { isFailure } from '../../src/core/errors.js';

/** FC_RUNS multiplies the number of cases, for exploring beyond what the suite has time for. */
const runs = (count) => Math.ceil(count * Number(process.env.FC_RUNS ?? 1));

export const check = (arbitrary, predicate, count = 200) =>
  fc.assert(
    fc.asyncProperty(arbitrary, async (value) => void (await predicate(value))),
    { numRuns: runs(count) },
  );

const awkward = [
  ...'\0\x07\x1b\x7f\x9b\r\n\t \u00a0\u2028\u202e\ufeff\ud800é漢😀İ\\\'"%$|',
  '__proto__',
  'constructor',
];

/** Text made of a parser's own words, with awkward characters among them. */
export const soup = (pieces, maxLength = 12) =>
  fc
    .array(fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 6 }, fc.constantFrom(...awkward)), {
      maxLength,
      size: 'max',
    })
    .map((parts) => parts.join(''));

export const anyText = fc.oneof(soup([...'abZ09-_.:/']), fc.string({ unit: 'binary' }));

/** JSON whose keys are mostly the ones that a reader knows. */
export function jsonWith(keys, words = ['']) {
  const key = fc.constantFrom(...keys, 'toString', '__proto__');
  const leaf = fc.oneof(fc.constantFrom(null, true, 0, 1, -1, 1.5, 1e21, ...words), anyText);
  return fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 4 }, leaf, tie('object'), fc.array(tie('value'), { maxLength: 3 })),
    object: fc.dictionary(key, tie('value'), { maxKeys: 4, noNullPrototype: true }),
  })).object;
}

/** `text` with a stretch cut out, or replaced. */
export const mutated = (text, insert) =>
  fc.tuple(text, fc.nat(), fc.nat(8), insert).map(([whole, at, length, added]) => {
    const start = at % (whole.length + 1);
    return whole.slice(0, start) + added + whole.slice(start + length);
  });

/** The answer, or undefined after a refusal in our words. Any other error escapes. */
export async function answerOf(parse, ...codes) {
  try {
    return await parse();
  } catch (error) {
    if (!isFailure(error, ...codes)) throw error;
    // What the engine says of our own mistakes, where a catch-all has dressed it up.
    expect(error.message).not.toMatch(/call stack|Cannot (read prop|convert)|is not (a function|iterable)/);
    return undefined;
  }
}

// Processor time, which a busy machine does not stretch. Linear work on these inputs needs a small part of it.
const HANG_SECONDS = 3;

export async function expectNoHang(parse) {
  const before = process.cpuUsage();
  await answerOf(parse);
  expect(process.cpuUsage(before).user / 1e6).toBeLessThan(HANG_SECONDS);
}

/** Long repeats of a few pieces, which is what makes a pattern backtrack or a parser recurse. */
export function checkNoHang(pieces, parse, { length = 100_000, count = 10 } = {}) {
  const some = (minLength) =>
    fc.array(fc.constantFrom(...pieces), { minLength, maxLength: 3 }).map((parts) => parts.join(''));
  return fc.assert(
    fc.asyncProperty(some(0), some(1), some(0), (start, unit, end) =>
      expectNoHang(() => parse(start + unit.repeat(length / unit.length) + end)),
    ),
    { numRuns: runs(count), endOnFailure: true },
  );
}

import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { definitionOf } from '../../src/ui/modes/table.js';
import { onKeys } from '../../src/ui/runtime/keyboard.js';
import { viewNames } from '../../src/ui/state/model.js';
import { rowsOf } from '../../src/ui/state/rows.js';
import {
  after,
  bindings,
  continuing,
  lease,
  listed,
  pressed,
  terminal,
  typed,
  workspace,
} from '../support/ui.js';

const listing = {
  ...listed([
    workspace(
      'api',
      [
        terminal('api:shell', '%1'),
        terminal('api:held', '%2', { active: false, lease: lease('lead') }),
        terminal('api:mine', '%3', {
          active: false,
          lease: lease('you'),
          inputRequest: { actor: 'lead', prompt: 'Password:', secret: true },
        }),
        terminal('api:claude', '%4', { active: false, agent: 'claude', status: 'blocked' }),
        terminal('api:dev', '%5', { active: false, status: 'exited', exitCode: 1 }),
      ],
      { git: { branch: 'main' } },
    ),
    workspace('web', [terminal('web:shell', '%6')]),
    workspace('docs', [], { running: false }),
  ]),
  approvals: [
    { id: 'a1', actor: 'lead', terminal: 'api:held', command: 'rm -rf src', cwd: '/', rule: 'ask' },
  ],
  undelivered: [{ id: 'q1', terminal: 'api:claude', actor: 'lead', text: 'Fix it', reason: null }],
  events: [{ id: 1, time: '', actor: 'you', action: 'open', terminal: null, outcome: 'ok' }],
};

const keyOf = (name) => bindings.find(({ action }) => action === name).keys[0];

/** The keys that lead to each row of each view: as it is, marked, and filling the screen. */
const places = viewNames.flatMap((view) =>
  rowsOf(after([listing, keyOf(view)]).state).flatMap((_, row) => {
    const there = [keyOf(view), 'home', ...Array(row).fill('down')];
    return [[], [keyOf('mark')], [keyOf('watch')]].map((more) => [...there, ...more]);
  }),
);

const starts = new Map(places.map((keys) => [keys, after([listing, ...keys]).state]));
const from = (place, messages) => continuing(starts.get(place), messages);

/** A dialog is read at once, so that answer mode would pass on whatever it is given. */
const dialogShows = ({ state }) =>
  state.mode.kind === 'answer' && { kind: 'dialog-read', subject: state.mode.subject, screen: 'Proceed?' };
dialogShows.gap = 0;

/** Whatever is not known to be harmless counts, so a new kind of effect does too. */
function harmOf(place, messages) {
  const { effects, state } = from(
    place,
    messages.flatMap((one) => [one, dialogShows]),
  );
  const harm = effects.filter(
    ({ kind }) =>
      !['query', 'search', 'read-history', 'read-dialog', 'list-directories', 'complete-path'].includes(kind),
  );
  return { harm, explained: state.notice !== null || state.mode.kind !== 'browse' };
}

const characters = bindings.flatMap(({ keys }) => keys).filter((key) => key.length === 1);
const words = fc.constantFrom(
  ...`ready already actually no yes do you dynamic and an any a answer add always stop the server is it take that
  run restart quit quick why wait we not new open ok just keep going look ls has I Andy Hello Good Just Keep Fix DO NOT
  if in ii hi note: prune restore rename exit Right
  1 2 3rd 42 don't y/n /clear ./run.sh ? (see) -rf café 项目`.split(/\s+/),
);
/** Each key of the table, also one that is added later, starts words and follows each other key. */
const wordOfKeys = fc
  .tuple(fc.array(fc.constantFrom(...characters), { minLength: 1, maxLength: 3 }), words)
  .map(([keys, rest]) => keys.join('') + rest);
const sentenceOf = (word) =>
  fc
    .tuple(
      fc.array(fc.tuple(word, fc.constantFrom(' ', ' ', ' ', ', ', '. ', '? ')), {
        minLength: 1,
        maxLength: 8,
      }),
      word,
      fc.constantFrom('', '\n', '.\n', '?\n', '!\n\n'),
    )
    .map(([start, last, end]) => start.flat().join('') + last + end);
const sentence = sentenceOf(fc.oneof(words, words, wordOfKeys));
const place = fc.constantFrom(...places);

function holds(messages) {
  const property = fc.property(place, messages, (keys, input) => {
    expect(harmOf(keys, input).harm).toEqual([]);
  });
  fc.assert(property, { numRuns: 1000 * Number(process.env.FC_RUNS ?? 1) });
}

function keysOfBytes(bytes) {
  const [input, keys] = [new PassThrough(), []];
  onKeys(input, (key) => keys.push({ kind: 'key', key, gap: keys.length > 0 ? 0 : undefined }));
  input.emit('data', Buffer.from(bytes));
  return keys;
}

test('pasted prose does nothing, with or without brackets', () => {
  const text = fc.tuple(
    fc.constantFrom('', '\n', '\t', ' '),
    fc.array(sentence, { minLength: 1, maxLength: 3 }),
  );
  holds(
    fc.tuple(text, fc.boolean()).map(([[start, lines], isBracketed]) => {
      const bytes = (start + lines.join('\n')).replaceAll('\n', '\r');
      return keysOfBytes(isBracketed ? `\x1b[200~${bytes}\x1b[201~` : bytes);
    }),
  );
});

/** The first `steady` keys have no hesitation before them: a key with a pause on both sides is a command. */
function typing(text, [min, max], steady) {
  const gap = fc.integer({ min, max });
  const hesitant = fc.oneof(
    { arbitrary: gap, weight: 6 },
    { arbitrary: fc.integer({ min: max, max: 1900 }), weight: 1 },
  );
  return text.chain((chosen) => {
    const keys = typed(chosen);
    const firstEnter = keys.findIndex(({ key }) => key.name === 'enter');
    // An Enter that follows another after a pause is a command too.
    const isSteady = (index) => index < steady(chosen) || (firstEnter >= 0 && index > firstEnter);
    return fc
      .tuple(...keys.map((_, index) => (isSteady(index) ? gap : hesitant)))
      .map((gaps) => keys.map((key, index) => ({ ...key, gap: index > 0 ? gaps[index] : undefined })));
  });
}

/** Up to the key after the first one that the table does not have. */
const untilNoCommand = (text) => {
  const index = Array.from(text).findIndex((one) => one !== ' ' && !characters.includes(one));
  return index < 0 ? Infinity : index + 2;
};

test('prose that is typed quickly does nothing, whatever hesitations follow its start', () => {
  holds(
    typing(
      sentence.filter((text) => untilNoCommand(text) < text.length),
      [35, 115],
      untilNoCommand,
    ),
  );
});

const slowProse = sentenceOf(words).filter((text) => untilNoCommand(text) < text.length);

test('prose that is typed slowly at a steady pace does nothing, whatever it starts with', () => {
  // At this pace a second Enter is a command of its own.
  const oneLine = slowProse.filter((text) => !text.endsWith('\n\n'));
  holds(
    fc
      .integer({ min: 110, max: 200 })
      .chain((gap) => typing(oneLine, [gap, (gap * 1.5) | 0], untilNoCommand)),
  );
});

const isTextBox = (mode) => mode.kind !== 'browse' && definitionOf(mode).guard === 'text';

test('prose that is typed slowly and unevenly does nothing, unless it starts by opening a text box', () => {
  const textBoxKeys = characters.filter((key) =>
    places.some((keys) => isTextBox(from(keys, [key]).state.mode)),
  );
  const startsNoBox = (text) =>
    !textBoxKeys.some((key) => text.slice(0, untilNoCommand(text) - 2).includes(key));
  holds(typing(slowProse.filter(startsNoBox), [120, 300], untilNoCommand));
});

test.for([
  ['ready\n', 60],
  ['ready\n', 200],
  ['actually no\n', 200],
  ['dynamic\n', 200],
  ['dynamic\n', 450],
  ['and then push\n', 450],
  ['anyway\n', 450],
  ['answer me\n', 200],
  ['take a look\n', 200],
  ['quick fix\n', 200],
  ['yes please\n', 200],
  ['ls -la\n', 200],
  ['stop the server\n', 60],
  ['stop the server\n', 200],
  ['it works\n', 60],
  ['it works\n', 200],
  ['it works\n', 450],
  ['i\n', 200],
  ['hi there\n', 300],
  ['note: prune\n', 60],
  ['note: prune\n', 200],
  [': take\n', 450],
  [':take\n', 200],
  ['xargs rm\n', 200],
  ['Right\n', 60],
  ['Right\n', 200],
  ['Run it\n', 450],
  ['wait\n', 60],
  ['wait\n', 300],
])('%j at %i ms a key does nothing anywhere, and the screen says so', ([text, gap]) => {
  const [first, ...rest] = typed(text, gap);
  for (const keys of places)
    expect(harmOf(keys, [{ ...first, gap: undefined }, ...rest]), keys.join(' ')).toEqual({
      harm: [],
      explained: true,
    });
});

test.for([
  ['please ', 'stop it\n'],
  ['it is alrea', 'dy\n'],
  ['hello', '\nrm -rf src\n'],
])('a long pause between %j and %j does not make the rest a command', ([start, end]) => {
  const [first, ...rest] = typed(end, 200);
  const messages = ['f12', ...typed(start, 200), { ...first, gap: 6000 }, ...rest];
  for (const keys of places) expect(harmOf(keys, messages).harm, keys.join(' ')).toEqual([]);
});

test('what follows s after a break in the pace is sent, whatever it is and however it is typed', () => {
  fc.assert(
    fc.property(sentence, fc.integer({ min: 0, max: 400 }), (text, gap) => {
      const line = text.replaceAll('\n', '');
      const [first, ...rest] = typed(line, gap);
      const keys = [
        ...typed('js', 150),
        { ...first, gap: Math.max(150, 2 * gap) },
        ...rest,
        pressed('enter', 150),
      ];
      expect(after([listing, ...keys]).requests).toMatchObject([{ name: 'send', input: { text: line } }]);
    }),
  );
});

test.for([
  ['jdy', ['kill']],
  ['jdy\n', ['kill']],
  ['jdyj', ['kill']],
  ['3ay', ['approve']],
  ['3aA', ['approve']],
  ['3an', ['deny']],
  ['jjt', ['lease.take']],
  ['jjjjjr', ['restart']],
  ['j\n', ['attach']],
  ['/web\n\n', ['attach']],
  ['q\n', ['quit']],
])('the keys %j, 150 ms apart, are obeyed', ([keys, expected]) => {
  const { effects } = after([listing, ...typed(keys, 150)]);
  expect(effects.map(({ kind, request }) => request?.name ?? kind)).toEqual(expected);
});

test('a text box that is suspect accepts a second Enter, and Esc ends the ignoring of keys', () => {
  expect(after([listing, 'j', ...typed('shi\n', 50), pressed('enter', 600)]).requests[0].input.text).toBe(
    'hi',
  );
  const keys = [...typed('hello', 50), pressed('esc', 150), ...typed('Gksh', 150), ...typed('i\n', 80)];
  expect(after([listing, ...keys]).requests[0].input).toMatchObject({ target: 'web:%6', text: 'hi' });
});

test('a slip of the finger does not stop the cursor', () => {
  expect(after([listing, ...typed('jjujj', 150)]).state.cursors).toEqual(
    after([listing, ...'jjjj']).state.cursors,
  );
});

test('a held key does not act on a row that has replaced its own', () => {
  const replaced = { ...listed([workspace('web', [terminal('web:shell', '%6')])]), gap: 100 };
  const { requests, state } = after([listing, 'j', 't', replaced]);
  expect(requests).toEqual([]);
  expect(state.notice.text).toContain('t was ignored');
});

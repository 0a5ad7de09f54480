import fc from 'fast-check';
import { expect } from 'vitest';
import { field, rowKind } from '../../src/core/tmux/rows.js';
import { literal, script, toArgv } from '../../src/core/tmux/syntax.js';
import { shellLine } from '../../src/core/format/text.js';
import { test } from '../support/world.js';

const awkward = fc.string({
  unit: fc.constantFrom(
    ...'#{}[](),;:|%$\\\'"~ \n\t\r\x1b\x07-=anH0é项🚀',
    '\\033',
    '#{pane_id}',
    '$a',
    '\nrow|x|1|',
  ),
  minLength: 1,
  maxLength: 16,
});
const rows = rowKind('row', { value: field.text('@value'), after: field.number('pane_index') });

const routes = {
  'as an argument': (text) => [['set', '-g', '--', '@value', text]],
  'in a nested script': (text) => [
    ['if', '-F', '1', script([['if', '-F', '1', script([['set', '-g', '--', '@value', text]])]])],
  ],
  'through a format': (text) => [['set', '-gF', '--', '@value', literal(text)]],
};

test.for(Object.keys(routes))(
  'text reaches a real tmux %s, and comes back whole',
  async (route, { world }) => {
    await world.tmux('new-session', '-d', 'cat');
    await fc.assert(
      fc.asyncProperty(awkward, async (text) => {
        const output = await world.tmux(
          ...toArgv([...routes[route](text), ['list-panes', '-F', rows.format]]),
        );
        expect(rows.parse(output)).toEqual([{ value: text, after: 0 }]);
      }),
      { numRuns: 150 },
    );
  },
);

test('a shell reads our quoting as the words that went in', async ({ world }) => {
  const words = fc.sample(awkward, 300);
  const { stdout } = await world.start(['sh', '-c', shellLine(['printf', '%s\\0', ...words])]);
  expect(stdout.split('\0')).toEqual([...words, '']);
});

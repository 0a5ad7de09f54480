import { expect, test } from 'vitest';
import { lastLineOf, linesAbovePrompt } from '../../src/core/terminals/status/last-line.js';

test.for([
  ['a plain prompt', '$ make\nError: no rule\n$ '],
  ['blank lines', '$ make\nError: no rule\n\n\n$ \n\n'],
  ['Enter and Ctrl-C on an empty line', '$ make\nError: no rule\n$ \n$ ^C\n$ '],
  ['a draft', 'me@box:~/api$ make\nError: no rule\nme@box:~/api$\nme@box:~/api$ make cl'],
  ['a prompt of two lines', 'api on main\n❯ make\nError: no rule\n\napi on main took 3s\n❯ '],
  ['a framed prompt', '╭─ me\n╰─ make\nError: no rule\n╭─ me\n╰─ '],
])("a command's last line is found above %s", ([, screen]) => {
  for (const isWhole of [true, false])
    expect(linesAbovePrompt(screen, '/home/me/api', isWhole).at(-1)).toBe('Error: no rule');
});

test('a crash of Node is described by its error, and any other failure by its last line', () => {
  const lines = ['TypeError: no database', 'at main (server.js:1:1)', 'Node.js v20.19.0'];
  expect([lines, lines.slice(0, 2)].map(lastLineOf)).toEqual(lines.slice(0, 2));
});

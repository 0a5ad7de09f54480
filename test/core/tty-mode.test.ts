import { expect, test } from 'vitest';
import { parseTtyMode } from '../../src/core/system/tty.js';

test.for([
  [
    'speed 38400 baud; rows 24; columns 100; line = 0;\n-icrnl ixon\nisig -icanon -echo',
    { columns: 100, rows: 24 },
  ],
  [
    'speed 9600 baud; 24 rows; 100 columns;\nlflags: -icanon -echo\niflags: -icrnl',
    { columns: 100, rows: 24 },
  ],
  ['speed 38400 baud; rows 0; columns 0; line = 0;\n-icrnl -icanon -echo', null],
])('the mode and size are read from stty: %j', ([settings, size]) => {
  expect(parseTtyMode(settings)).toEqual({ canonical: false, echo: false, translatesEnter: false, size });
});

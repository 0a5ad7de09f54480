import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { classify } from '../../src/core/agents/classify.js';
import { readInputBox, showsQueued } from '../../src/core/agents/input-box.js';
import { afterSample } from '../../src/core/agents/turns.js';
import { builtInRules } from '../support/agent-rules.js';

const folder = join(import.meta.dirname, '../fixtures/agent-screens');
const agents = Object.keys(builtInRules);
/** The agents that have recordings of every kind of draft, in a narrow terminal. */
const narrowAgents = ['claude', 'codex', 'gemini', 'opencode'];
const names = readdirSync(folder).flatMap((file) => file.match(/^.*(?=\.json$)/) ?? []);
const namesLike = (pattern) => names.filter((name) => pattern.test(name));

function recording(name) {
  const { agent, status, screen, title, cursor } = JSON.parse(
    readFileSync(join(folder, `${name}.json`), 'utf8'),
  );
  return { status, rules: builtInRules[agent], frame: { screen: screen.join('\n'), title, cursor } };
}

/** What `read` makes of a recording, perhaps with some text on its screen replaced. */
function reading(read, name, { replace = '', by = '', ...changes } = {}) {
  const { rules, frame } = recording(name);
  expect(frame.screen).toMatch(replace);
  const startupArgs = /-(starting|resum\w+)-/.test(name) ? ['--resume'] : [];
  return read(rules, { ...frame, screen: frame.screen.replace(replace, by), ...changes }, startupArgs);
}

const statusOf = (name, changes) => reading(classify, name, changes).status;
const draftOf = (name, changes) => reading(readInputBox, name, changes);
const frameOf = (screen, title = '') => ({ screen, title, cursor: { x: 0, y: 0, visible: true } });

describe('status', () => {
  // These read as idle: an agent that draws its box before it listens, and errors recorded without colours.
  const knownFailures = namesLike(
    /^claude-starting-80|^codex-starting-first-frame|^(opencode|kilo)-api-error-120/,
  );

  const connecting = namesLike(/-connecting-/);
  const waiting = namesLike(/^gemini-resumed-queued-/);
  const unsettled = namesLike(/^cline-working-long-/);

  test.each(
    names.filter((name) => ![...knownFailures, ...connecting, ...waiting, ...unsettled].includes(name)),
  )('%s', (name) => {
    const { status, needsTurn } = reading(classify, name);
    expect([status, needsTurn]).toEqual([recording(name).status, undefined]);
  });

  test.each(waiting)('%s keeps a turn open', (name) => {
    expect(reading(classify, name)).toMatchObject({ status: 'working', needsTurn: true });
  });

  test.each(unsettled)('%s is idle only once it stops changing', (name) => {
    expect(reading(classify, name)).toMatchObject({
      status: 'idle',
      mustSettle: expect.stringContaining('Finding 80'),
    });
  });

  test.each(connecting)('%s starts no turn', (name) => {
    const seen = afterSample(undefined, { ...reading(classify, name), pid: 1, viewed: false, now: 0 });
    expect(seen).toMatchObject({ status: 'idle', phase: 'none' });
  });

  test.fails.each(knownFailures)('known failure: %s', (name) => {
    expect(statusOf(name)).toBe(recording(name).status);
  });

  test.each(namesLike(/^(codex|gemini|qwen)-(permission|question|working|api-retry)/))(
    '%s needs no title',
    (name) => expect(statusOf(name, { title: '' })).toBe(recording(name).status),
  );

  test.each(['opencode', 'kilo'])('%s is starting until it has worked on its first prompt', (agent) => {
    const withPrompt = (rules, frame) => classify(rules, frame, ['--prompt', 'Hi']).status;
    const statuses = ['idle', 'working', 'finished'].map((scene) =>
      reading(withPrompt, `${agent}-${scene}-120x40`),
    );
    expect(statuses).toEqual(['starting', 'working', 'idle']);
  });

  test("a screen with only Node's warning is starting", () => {
    const warning = [
      '(node:31) [UNDICI-EHPA] Warning: EnvHttpProxyAgent is experimental, expect them',
      'to change at any time.',
      '(Use `node --trace-warnings ...` to show where the warning was created)',
    ].join('\n');
    const statuses = [warning, `${warning}\nLog in`].map(
      (screen) => classify(builtInRules.gemini, frameOf(screen)).status,
    );
    expect(statuses).toEqual(['starting', 'unknown']);
  });

  test('Copilot is not done in the moment before it draws an error', () => {
    expect(reading(classify, 'copilot-api-error-120x40', { replace: /✗.*/ }).mustSettle).toContain(
      'Check the prices',
    );
  });

  test('Kilo is not done at once while its last turn has no duration', () => {
    expect(reading(classify, 'kilo-resumed-120x40').mustSettle).toBeUndefined();
    expect(reading(classify, 'kilo-resumed-120x40', { replace: ' · 5.3s' }).mustSettle).toContain('All done');
  });

  test('the evidence is the rule and the line that it matched', () => {
    expect(reading(classify, 'claude-permission-120x40').evidence).toEqual([
      { rule: 'dialog-keys', region: 'dialog', text: 'tab to amend · esc to cancel' },
    ]);
  });

  test.each(agents)('a screen that %s never draws is unknown', (agent) => {
    expect(classify(builtInRules[agent], frameOf('Segmentation fault\n$ '))).toEqual({
      status: 'unknown',
      evidence: [],
    });
  });
});

describe('Gemini, whose title says Ready throughout', () => {
  const queue = ['  Queued (press ↑ to edit):', '    Carry on'];
  const resuming = '⠋ Resuming session...';
  const modeLine = ['─'.repeat(80), ' Shift+Tab to accept edits'];
  const box = ['▄'.repeat(80), ' >   Type your message or @path/to/file', '▀'.repeat(80)];
  const banner = ' ▝▜▄     Gemini CLI v0.72.0';

  test.for([
    ['new', ['--session-id'], [banner, ...modeLine, ...box], 'idle'],
    ['about to load a conversation', ['--resume'], [banner, ...modeLine, ...box], 'starting'],
    ['about to start on a first prompt', ['-i'], [...modeLine, ...box], 'starting'],
    ['loading a conversation', [], [resuming, ...modeLine], 'starting'],
    ['initialising with a prompt in the queue', [], [...queue, ...modeLine, ...box], 'working'],
    ['resumed', ['--resume'], [banner, '✦ That is finished.', ...modeLine, ...box], 'idle'],
  ])('%s', ([, args, lines, status]) => {
    expect(classify(builtInRules.gemini, frameOf(lines.join('\n'), '◇  Ready (shop)'), args).status).toBe(
      status,
    );
  });
});

describe('quoting', () => {
  const answerIndents = {
    claude: 2,
    codex: 2,
    gemini: 2,
    opencode: 5,
    copilot: 3,
    qwen: 4,
    pi: 1,
    cline: 3,
    continue: 2,
    kilo: 5,
    crush: 3,
  };

  /** The end of every screen on which the agent is blocked or working, as an answer would show it. */
  const quotations = (agent, indent) =>
    namesLike(new RegExp(`^${agent}-(permission|question|trust|working|api-retry).*-120x40`)).map((name) =>
      recording(name).frame.screen.trimEnd().split('\n').slice(-16).join(`\n${indent}`),
    );

  test.each(agents)('an answer of %s that quotes its own screens changes nothing', (agent) => {
    const indent = ' '.repeat(answerIndents[agent]);
    for (const quotation of quotations(agent, indent)) {
      const by = `Look:\n${indent}${quotation}`;
      const changes = {
        replace: 'Step 20 of the review is done.',
        by,
        cursor: { x: 5, y: 50, visible: true },
      };
      expect(statusOf(`${agent}-finished-120x40`, changes), quotation).toBe('idle');
      expect(draftOf(`${agent}-finished-120x40`, changes), quotation).toBe('');
    }
  });

  test.each(['[ ! ] Action Required', 'esc to interrupt'])(
    'a Codex conversation named "%s" is idle',
    (by) => {
      const changes = { replace: /Review the cart code SLOW/g, by, title: `${by} | shop` };
      expect(statusOf('codex-finished-120x40', changes)).toBe('idle');
    },
  );

  test('a Codex answer that looks like its spinner is idle', () => {
    const by = '• Working (2s • esc to interrupt)';
    expect(statusOf('codex-finished-after-second-prompt-120x40', { replace: '• All done here.', by })).toBe(
      'idle',
    );
  });
});

describe('the input box', () => {
  test.each(
    namesLike(/-(idle|placeholder|finished|resumed|queued|streaming|yolo-mode|conversation-quoting)-/),
  )('%s is empty', (name) => expect(draftOf(name)).toBe(''));

  test.each(names.filter((name) => recording(name).status === 'blocked'))('%s has none', (name) => {
    // pi draws a dialog inside the borders of its box.
    if (name.startsWith('pi-')) expect(draftOf(name)).toBeTruthy();
    else expect(draftOf(name)).toBeNull();
  });

  test.each(namesLike(/-draft-(cursor-home|200x30|80x24)/))('%s holds a draft', (name) => {
    expect(draftOf(name)).toBe('Fix the cart');
  });

  test.each(namesLike(/-draft-multi-line-/))('%s gives every line', (name) => {
    expect(draftOf(name).replace(/\n(?!second)/g, ' ')).toBe(
      'Fix the cart and then look through every other file of the shop for the same mistake\nsecond line',
    );
  });

  test.each(namesLike(/-draft-long-/))('%s gives the end of the draft, or its summary', (name) => {
    expect(draftOf(name)).toMatch(/row 39$|^\[.*paste.*\]$/i);
  });

  test.each(namesLike(/-shell-mode-/))('%s is not empty, as a prompt would run as a command', (name) => {
    expect(draftOf(name)).not.toBe('');
  });

  describe.each(narrowAgents)('of %s', (agent) => {
    test('counts a collapsed paste as text', () => {
      expect(draftOf(`${agent}-draft-collapsed-60x30`)).toMatch(/^\[Pasted .*\]$/);
    });

    test('gives the end of a draft that has scrolled, borders and prompt marks included', () => {
      expect(draftOf(`${agent}-draft-scrolled-60x24`)).toMatch(/\nrow 24\n─{50}\n> last$/);
    });

    test('leaves completions out', () => {
      expect(draftOf(`${agent}-draft-completion-60x30`)).toBe('look at @not');
    });
  });

  test.each([
    ['\x1b[2mTry "fix the tests"', ''],
    ['\x1b[7mT\x1b[0;2mry "fix the tests"', ''],
    ['\x1b[7my\x1b[0m', 'y'],
    ['\x1b[38;5;2mgreen', 'green'],
    ['\x1b[38;2;2;2;2mdark', 'dark'],
    ['\x1b[2m\x1b[22mtyped', 'typed'],
  ])('faint text is a placeholder, whatever it says: %j', (text, draft) => {
    expect(draftOf('claude-idle-80x24', { replace: /❯.*/, by: `❯ ${text}\x1b[0m` })).toBe(draft);
  });
});

test('only the recordings of a queued prompt show one', () => {
  expect(names.filter((name) => reading(showsQueued, name))).toEqual(
    namesLike(/-queued-/).filter((name) => recording(name).rules.queued),
  );
});

describe('rules as data', () => {
  test('the built-in ones are plain JSON', () => {
    expect(JSON.parse(JSON.stringify(builtInRules))).toEqual(builtInRules);
  });

  test('a few lines describe a new agent, and the first match wins', () => {
    const rules = {
      status: [
        { name: 'asks', status: 'blocked', region: 'screen', lines: 1, match: '\\(y/n\\)$' },
        { name: 'busy', status: 'working', region: 'title', match: '^busy' },
        { name: 'prompt', status: 'idle', region: 'screen', lines: 1, match: '^>' },
      ],
    };
    expect(classify(rules, frameOf('Edit it? (y/n) \n\n', 'busy')).status).toBe('blocked');
    expect(classify(rules, frameOf('Edit it? (y/n)\n> ', 'busy')).status).toBe('working');
    expect(classify(rules, frameOf('Edit it? (y/n)\n> ')).status).toBe('idle');
    expect(readInputBox(rules, frameOf('> '))).toBeNull();
    expect(showsQueued(rules, frameOf('> '))).toBe(false);
  });
});

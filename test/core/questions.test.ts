import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { questionOn } from '../../src/core/terminals/status/question.js';

const folder = join(import.meta.dirname, '../fixtures/agent-screens');
const recording = (name) => JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8'));

/** Null where the screen has neither a question nor a plain title: a picker, an advertisement, or a clipped dialog. */
const questions = {
  'claude-onboarding-120x40': 'Choose the text style that looks best with your terminal',
  'claude-permission-120x40': 'Run: touch build.stamp · Do you want to proceed?',
  'claude-permission-60x30': 'Run: env > command-env.txt · Do you want to proceed?',
  'claude-permission-after-paste-120x40': 'Run: touch build.stamp · Do you want to proceed?',
  'claude-permission-mcp-120x40':
    'Tool use · probe — Whereami Tool: (MCP) · About the probe — Whereami Tool: · Report the pane · Do you want to proceed?',
  'claude-picker-60x24': 'Select model',
  'claude-question-120x40': 'Which database should the shop use?',
  'claude-trust-120x40': 'Trust this folder?',
  'cline-permission-120x40': 'Run: touch build.stamp · Approve tool call?',
  'cline-permission-80x24': 'Run: env > command-env.txt · Approve tool call?',
  'cline-permission-mcp-80x24': 'Cline needs permission · leasemux__sys_terminal_list · Approve tool call?',
  'cline-picker-80x24': null,
  'cline-promotion-120x40': null,
  'codex-hooks-review-120x40': 'Hooks need review',
  'codex-permission-120x40': 'Run: touch build.stamp · Would you like to run the following command?',
  'codex-permission-60x30': 'Run: env > command-env.txt · Would you like to run the following command?',
  'codex-permission-mcp-120x40': 'Allow the probe MCP server to run tool "whereami"?',
  'codex-picker-60x24': 'Select Model and Effort',
  'codex-question-120x40': 'Which database should the shop use?',
  'codex-trust-120x40': 'Trust this folder?',
  'continue-permission-120x40': 'Run: touch build.stamp · Would you like to continue?',
  'continue-permission-80x24': 'Run: env > command-env.txt · Would you like to continue?',
  'continue-permission-mcp-80x24':
    'sys_terminal_list · ⎿ Will call sys_terminal_list · Would you like to continue?',
  'continue-picker-80x24': 'Select Model',
  'copilot-permission-120x40': 'Run: touch build.stamp · Do you want to run this command?',
  'copilot-permission-80x24':
    'Run: touch command-env.txt && env > command-env.txt · Do you want to run this command?',
  'copilot-picker-80x24': null,
  'copilot-trust-120x40': 'Do you trust the files in this folder?',
  'crush-onboarding-120x40': 'Would you like to initialize now?',
  'crush-permission-120x40': 'Run: touch build.stamp · Permission Required',
  'crush-permission-80x24': 'Run: touch command-env.txt && env > command- ↵ env.txt … · Permission Required',
  'crush-permission-mcp-80x24': 'Tool Leasemux → Sys Terminal List · Path ~/shop · Permission Required',
  'crush-picker-80x24': 'Commands',
  'gemini-permission-120x40': 'Run: touch build.stamp · Allow execution of [Shell]?',
  'gemini-permission-60x30': 'Run: env > command-env.txt · Allow execution of [Shell]?',
  'gemini-permission-mcp-120x40': 'Allow execution of MCP tool "whereami" from server "probe"?',
  'gemini-picker-60x24': 'Select Model',
  'gemini-question-120x40': 'Which database should the shop use?',
  'gemini-trust-120x40': 'Do you trust the files in this folder?',
  'kilo-permission-120x40': 'Run: touch build.stamp · Permission required',
  'kilo-permission-80x24': 'Run: touch command-env.txt && env > command-env.txt · Permission required',
  'opencode-permission-120x40': 'Run: touch build.stamp · Permission required',
  'opencode-permission-200x30': 'Run: env > command-env.txt · Permission required',
  'opencode-permission-60x30': 'Run: env > command-env.txt · Permission required',
  'opencode-permission-80x24': 'Run: env > command-env.txt · Permission required',
  'opencode-picker-60x24': 'Commands',
  'opencode-question-120x40': 'Which database should the shop use?',
  'pi-picker-80x24': null,
  'qwen-permission-120x40': "Run: touch build.stamp · Allow execution of: 'touch'?",
  'qwen-permission-80x24': "Run: env > command-env.txt · Allow execution of: 'env'?",
  'qwen-permission-mcp-80x24': null,
  'qwen-picker-80x24': 'Select Model',
};

test('every recorded dialog gives its question and command', () => {
  const names = readdirSync(folder).flatMap((file) => file.match(/^.*(?=\.json$)/) ?? []);
  const blocked = names.filter((name) => recording(name).status === 'blocked');
  const found = blocked.map((name) => [name, questionOn(recording(name).screen.join('\n'))]);
  expect(Object.fromEntries(found)).toEqual(questions);
});

/** A recorded dialog with these lines in place of its command. */
function asking(name, lines) {
  const screen = recording(`${name}-permission-120x40`).screen.map((line) => stripVTControlCharacters(line));
  const row = screen.findLastIndex((line) => /touch build.stamp[\s│█]*$/.test(line) && !line.includes('●'));
  const rows = lines.map((line, index) =>
    screen[row].replace(index === 0 ? /touch build.stamp/ : /(\$ |⎿ Will run: )?touch build.stamp/, line),
  );
  return questionOn(screen.toSpliced(row, 1, ...rows).join('\n'));
}

const agents = [
  'claude',
  'codex',
  'gemini',
  'opencode',
  'copilot',
  'qwen',
  'cline',
  'continue',
  'kilo',
  'crush',
];

test.each(agents)('%s: no line of a command is lost, and a cut is marked', (agent) => {
  expect(asking(agent, ['ls ab? x', '', 'rm -rf build'])).toMatch(/^Run: ls ab\? x ↵ rm -rf build · \w/);
  expect(asking(agent, ['rm -rf build', '> out', '$ ls'])).toMatch(/^Run: rm -rf build ↵ > out ↵ \$ ls · \w/);
  expect(asking(agent, Array(60).fill('echo 123456'))).toMatch(/^Run: echo .{480,495}… · \w/);
});

test("the bar beside Claude Code's long command is not part of it", () => {
  expect(asking('claude', ['│ echo a >', '│  b'])).toMatch(/^Run: echo a > ↵ b · \w/);
});

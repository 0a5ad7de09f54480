import { expect, test } from 'vitest';
import { tools } from '../../src/cli/mcp/tools.js';
import { createProgram } from '../../src/cli/program.js';
import { preferenceTable } from '../../src/core/config/preferences.js';
import { projectFile } from '../../src/core/config/schema.js';
import { exitStatuses } from '../../src/core/errors.js';
import { limits } from '../../src/core/limits.js';
import { bindings } from '../support/ui.js';

const code = (text) => `\`${text}\``;
const table = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
const flagList = ({ registeredArguments, options }) =>
  [...registeredArguments.map((one) => [one.name(), one]), ...options.map((one) => [one.flags, one])]
    .map(([name, { description }]) => `- ${code(name)}: ${description}`)
    .join('\n');

function commandSections(parent, prefix) {
  return parent.commands
    .filter((command) => command.description())
    .flatMap((command) => {
      const name = `${prefix} ${command.name()}`;
      if (command.commands.length > 0) return commandSections(command, name);
      const usage = `${name} ${command.usage().replace('[options]', '').trim()}`.trim();
      return [`### ${code(usage)}`, `${command.description()}.`, flagList(command)].filter(Boolean);
    });
}

/** Each described key under `schema`, with its path. */
function keyRows(schema, path) {
  if (schema.then) return keyRows(schema.then, path);
  if (schema.items) return keyRows(schema.items, `${path}[]`);
  if (schema.additionalProperties) return keyRows(schema.additionalProperties, `${path}.NAME`);
  return Object.entries(schema.properties ?? {}).flatMap(([key, inner]) => {
    const innerPath = path ? `${path}.${key}` : key;
    const choices = inner.enum ? ` One of ${inner.enum.filter(Boolean).map(code).join(', ')}.` : '';
    const own = inner.description ? [[code(innerPath), inner.description + choices]] : [];
    // A command's own keys are those of its pane.
    return key.startsWith('shell_command') ? own : [...own, ...keyRows(inner, innerPath)];
  });
}

function reference() {
  const program = createProgram();
  const codesWith = (status) => Object.keys(exitStatuses).filter((name) => exitStatuses[name] === status);
  const size = (bytes) => (bytes >= 2 ** 20 ? `${bytes / 2 ** 20} MiB` : `${bytes / 1024} KiB`);
  return [
    '# Reference',
    'Generated from the tables in the source, by `npm run generate`.',
    '## Global flags',
    'They work before or after the command. `--` ends the flags. Durations are written `500ms`, `30s`, `5m` or `2h`.',
    flagList(program),
    '## Commands',
    ...commandSections(program, 'lmx'),
    '## Keys',
    table(
      ['Key', 'Action', 'Does'],
      bindings.map(({ keys, action, help }) => [keys.map(code).join(' '), code(action), help]),
    ),
    '## MCP tools',
    table(
      ['Tool', 'Arguments', 'Does'],
      tools.map(({ name, properties, title }) => [
        code(name),
        Object.keys(properties).map(code).join(' '),
        title,
      ]),
    ),
    '## Preferences',
    table(
      ['Name', 'Default', 'Meaning'],
      Object.entries(preferenceTable).map(([name, { fallback, about }]) => [
        code(name),
        fallback === '' || typeof fallback === 'object' ? '' : code(fallback),
        about,
      ]),
    ),
    '## Project file',
    'The keys of `.leasemux.yaml`, all optional. `terminals` and `profiles` may also stand in your own `leasemux.yaml`. For an editor, the package has `schema.json`.',
    table(['Key', 'Meaning'], keyRows(projectFile.schema, '')),
    '## Errors',
    'With `--json` a failure prints `{"error": {"code", "message", "hint"}}`. `run` exits with 125 for all of them.',
    table(
      ['Exit status', 'Codes'],
      [...new Set(Object.values(exitStatuses))].map((status) => [
        status,
        codesWith(status).map(code).join(' '),
      ]),
    ),
    '## Limits',
    table(
      ['What', 'Limit'],
      [
        ['Text in one send', size(limits.sendBytes)],
        ['One command to run', size(limits.commandBytes)],
        ['A name, a path or an id', size(limits.nameBytes)],
        ['One message to `mcp` or `serve`', size(limits.messageBytes)],
        ['One answer from a host', size(limits.hostAnswerBytes)],
        ['Output in one reply', size(limits.replyBytes)],
        ['A config file', size(limits.configFileBytes)],
        ['Operations waiting in one process', limits.pendingOperations],
        ['Terminals launched by one agent', limits.terminalsPerAgent],
        ['Events in the journal', limits.journalEvents],
      ],
    ),
  ].join('\n\n');
}

test('the reference page is up to date', async () => {
  await expect(`${reference()}\n`).toMatchFileSnapshot('../../docs/reference.md');
});

test('the help of every command has an example', () => {
  const all = (parent) =>
    parent.commands.filter((one) => one.description()).flatMap((one) => [one, ...all(one)]);
  for (const command of all(createProgram())) {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help).toMatch(new RegExp(`Examples?:\\n.*lmx.* ${command.name()}\\b`));
  }
});

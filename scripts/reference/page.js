// The reference page. environment.md and glossary.md are its only hand-written parts.
import { readFileSync } from 'node:fs';
import { tools } from '../../src/cli/mcp/tools.js';
import { createProgram } from '../../src/cli/program.js';
import { keyTable } from '../../src/core/config/key-table.js';
import { preferenceTable } from '../../src/core/config/preferences.js';
import { projectFile, userFile } from '../../src/core/config/schema.js';
import { errorMeanings, exitStatuses } from '../../src/core/errors.js';
import { formatBytes, limits } from '../../src/core/limits.js';
import { limitDescription, resultType, usedSharedTypes } from './source-types.js';

const code = (text) => `\`${text}\``;
const typeBlock = (text) => `\`\`\`ts\n${text}\n\`\`\``;
const table = (header, rows) =>
  [header, header.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => String(cell).replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
const handWritten = (name) => readFileSync(`scripts/reference/${name}.md`, 'utf8').trim();

const flagList = ({ registeredArguments, options }) =>
  [...registeredArguments.map((one) => [one.name(), one]), ...options.map((one) => [one.flags, one])]
    .map(([name, { description }]) => `- ${code(name)}: ${description}`)
    .join('\n');

function commandSections(parent, parentPath = []) {
  return parent.commands
    .filter((command) => command.description())
    .flatMap((command) => {
      const path = [...parentPath, command.name()];
      if (command.commands.length > 0) return commandSections(command, path);
      const usage = `lmx ${path.join(' ')} ${command.usage().replace('[options]', '').trim()}`.trim();
      const result = resultType(path.join('.'));
      const parts = [`### ${code(usage)}`, `${command.description()}.`, flagList(command)];
      return [...parts, result && typeBlock(result)].filter(Boolean);
    });
}

/** A key's description, followed by its choices unless it names them already. */
function describeKey({ description, enum: values = [] }) {
  const choices = values.filter(Boolean).map(code);
  const namesAll = choices.every((choice) => description.includes(choice));
  return namesAll ? description : `${description} One of ${choices.join(', ')}.`;
}

/** Each described key under `schema`, with its path. */
function keyRows(schema, path) {
  if (schema.then) return keyRows(schema.then, path);
  if (schema.items) return keyRows(schema.items, `${path}[]`);
  if (schema.additionalProperties) return keyRows(schema.additionalProperties, `${path}.NAME`);
  return Object.entries(schema.properties ?? {}).flatMap(([key, inner]) => {
    const innerPath = path ? `${path}.${key}` : key;
    const own = inner.description ? [[code(innerPath), describeKey(inner)]] : [];
    // A command has the same keys as its pane.
    return key.startsWith('shell_command') ? own : [...own, ...keyRows(inner, innerPath)];
  });
}

const timeUnits = { h: 3_600_000, min: 60_000, s: 1000, ms: 1 };

function formatLimit(name, value) {
  if (name.endsWith('Bytes')) return formatBytes(value);
  if (!name.endsWith('Ms')) return value.toLocaleString('en-US');
  const [unit, length] = Object.entries(timeUnits).find(([, ms]) => value % ms === 0);
  return `${value / length} ${unit}`;
}

function limitRow([name, value]) {
  const description = limitDescription(name);
  if (!description) throw new Error(`limits.${name} needs a comment, which the reference prints.`);
  return [description, formatLimit(name, value)];
}

function sections() {
  const program = createProgram();
  return {
    'Global flags': [
      'These work before or after the command. `--` ends the flags. Write durations as `500ms`, `30s`, `5m` or `2h`.',
      flagList(program),
    ],
    Commands: [
      'The block under a command is its `--json` result, which is also what the [library](library.md) returns. `?` marks a field that may be absent, and capitalised names are [result types](#result-types). Any result may also have `warnings: string[]`, and a [retried operation](scripting.md#safe-retries) has `replayed: true`. `watch` and `log --follow` [print a stream](scripting.md#json-output) instead.',
      ...commandSections(program),
    ],
    'Result types': usedSharedTypes().flatMap(([name, text]) => [`### ${name}`, typeBlock(text)]),
    Keys: [
      'The default keys of the [TUI](tui.md#changing-keys).',
      table(
        ['Key', 'Action', 'Description'],
        Object.entries(keyTable).map(([action, { keys, help }]) => [
          keys.map(code).join(' '),
          code(action),
          help,
        ]),
      ),
    ],
    'MCP tools': [
      table(
        ['Tool', 'Arguments', 'Description'],
        tools.map(({ name, properties, title }) => [
          code(name),
          Object.keys(properties).map(code).join(' '),
          title,
        ]),
      ),
    ],
    Preferences: [
      'Change one with `lmx config set NAME VALUE`.',
      table(
        ['Name', 'Default', 'Meaning'],
        Object.entries(preferenceTable).map(([name, { fallback, about }]) => [
          code(name),
          fallback === '' || typeof fallback === 'object' ? '' : code(fallback),
          about,
        ]),
      ),
    ],
    'Project file': [
      'The keys of [`.leasemux.yaml`](configuration.md), all optional. `terminals` and `profiles` are also allowed in your user file.',
      table(['Key', 'Meaning'], keyRows(projectFile.schema, '')),
    ],
    'Agent definitions': [
      'The keys for [custom agents and status rules](agents.md#custom-agents-and-status-rules), allowed only in your user file.',
      table(
        ['Key', 'Meaning'],
        keyRows(userFile.schema, '').filter(([key]) => key.startsWith('`agents')),
      ),
    ],
    'Environment variables': [handWritten('environment')],
    Errors: [
      'With `--json`, a failure prints `{"error": {"code", "message", "hint"}}`. `lmx run` exits with 125 for all of these.',
      table(
        ['Code', 'Exit status', 'Meaning'],
        Object.entries(exitStatuses).map(([name, status]) => [code(name), status, errorMeanings[name]]),
      ),
    ],
    Limits: [table(['What', 'Limit'], Object.entries(limits).map(limitRow))],
    Glossary: [handWritten('glossary')],
  };
}

export function referencePage() {
  const entries = Object.entries(sections());
  return [
    '# Reference',
    '<!-- Generated by `npm run generate`. Edit the source or scripts/reference/, not this file. -->',
    entries.map(([title]) => `[${title}](#${title.toLowerCase().replaceAll(' ', '-')})`).join(' · '),
    ...entries.flatMap(([title, parts]) => [`## ${title}`, ...parts]),
  ].join('\n\n');
}

// The placeholders in an agent definition, such as {{id}} or {{mcp_args|json}}.
import { shellLine } from '../format/text.js';

type Value = string | readonly string[] | Readonly<Record<string, string>>;

const mcpPlaceholders = ['mcp_command', 'mcp_args', 'mcp_argv'] as const;

/** The placeholders that each key allows. */
export const placeholders = {
  registration: mcpPlaceholders,
  resume: ['id'],
  launch: [...mcpPlaceholders, 'mcp_env', 'id', 'id_file', 'save_id', 'file', 'file_url'],
} as const;

export type TemplateValues<Key extends keyof typeof placeholders> = Record<
  (typeof placeholders)[Key][number],
  Value
>;

const collections = ['mcp_args', 'mcp_argv', 'mcp_env'];
const placeholder = /\{\{ *(\w+) *(?:\| *(\w+) *)?\}\}/g;
/** The only places where no parser reads the value, so that it needs no quoting. */
const wholeValue = /^(?:--?[\w-]+=)?\{\{[\w ]+\}\}$/;

const isList = (value: Value): value is readonly string[] => Array.isArray(value);

function toml(value: Value): string {
  // TOML's strings are JSON's, except that DEL must be escaped too.
  if (typeof value === 'string') return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
  if (isList(value)) return `[${value.map(toml).join(',')}]`;
  const pairs = Object.entries(value).map(([key, text]) => `${toml(key)}=${toml(text)}`);
  return `{${pairs.join(',')}}`;
}

function shell(value: Value): string {
  if (typeof value === 'string') return shellLine([value]);
  return shellLine(isList(value) ? value : Object.entries(value).map((pair) => pair.join('=')));
}

const quotings = new Map(Object.entries({ json: (value: Value) => JSON.stringify(value), toml, shell }));

/** Why a template is invalid, or undefined if it is valid. */
export function templateProblem(template: string, allowed: readonly string[]): string | undefined {
  for (const [text, name = '', quoting] of template.matchAll(placeholder)) {
    if (!allowed.includes(name)) return `has ${text}, but the placeholders here are: ${allowed.join(', ')}`;
    const isValid =
      quoting === undefined
        ? wholeValue.test(template) && !collections.includes(name)
        : quotings.has(quoting);
    if (!isValid) return `must say how to quote ${text}: write {{${name}|json}}, |toml or |shell`;
  }
  return undefined;
}

export function placeholdersIn(template: string): string[] {
  return [...template.matchAll(placeholder)].map(([, name = '']) => name);
}

/** Fills a valid template in one pass, so that a value is never searched for placeholders. */
export function fillTemplate(template: string, values: Readonly<Record<string, Value>>): string {
  return template.replace(placeholder, (_, name: string, quoting = '') => {
    const value = values[name] ?? '';
    return quotings.get(quoting as string)?.(value) ?? (value as string);
  });
}

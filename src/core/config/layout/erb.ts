// tmuxinator runs its files through ERB. We run no Ruby, but fill in the tags that only read an environment variable.
import { LeasemuxError } from '../../errors.js';
import { hashHex } from '../../system/digest.js';
import type { Environment } from '../../system/environment.js';

interface VariableTag {
  name: string;
  /** The value if the variable is not set. Undefined if it must be set. */
  fallback?: string;
  line: number;
  source: string;
}

export interface Template {
  /** The file with a plain word in place of each tag, so that no value can change the YAML's structure. */
  yaml: string;
  /** Replaces those words throughout the parsed YAML. */
  fill(parsed: unknown, env: Environment): unknown;
  /** Puts the tags back instead, for text that may be stored or shown to an agent. */
  restore(parsed: unknown): unknown;
}

const outputTag = /<%=((?:(?!<%|%>).)*)%>/g;

// Strings with escapes or interpolation are not matched, because only Ruby can evaluate them.
const literal = String.raw`(?<literal>"(?:[^"\\#]|#(?![{$@]))*"|'[^'\\]*'|-?(?:0|[1-9]\d*))`;
const variable = String.raw`(?<quote>["'])(?<name>\w+)\k<quote>`;
const forms = [
  String.raw`ENV\[ ${variable} \](?: \|\| ${literal})?`,
  String.raw`ENV\.fetch\( ${variable}(?: , ${literal})? \)`,
  String.raw`ENV\.fetch\( ${variable} \) \{ ${literal} \}`,
  String.raw`ENV\.fetch ${variable}(?: , ${literal})?`,
].map((form) => new RegExp(`^${form.replaceAll(' ', String.raw`\s*`)}$`));

function parseExpression(code: string): Pick<VariableTag, 'name' | 'fallback'> | undefined {
  const { name, literal } = forms.map((form) => form.exec(code)).find(Boolean)?.groups ?? {};
  if (name === undefined) return undefined;
  const fallback = literal?.replace(/^["']|["']$/g, '') ?? (code.startsWith('ENV[') ? '' : undefined);
  return { name, fallback };
}

const invalid = (file: string, line: number, problem: string, hint: string) =>
  new LeasemuxError('config_invalid', `${file}:${line}: ${problem}.`, hint, { file, line });

function valueOf(file: string, { name, fallback, line }: VariableTag, env: Environment): string {
  const value = (Object.hasOwn(env, name) ? env[name] : undefined) ?? fallback;
  if (value !== undefined) return value;
  throw invalid(
    file,
    line,
    `the environment variable ${name} is not set`,
    `Set it, or give a default: ENV.fetch("${name}", "default")`,
  );
}

function mapText(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapText(item, change));
  if (!(value instanceof Map)) return value;
  return new Map([...value].map(([key, item]) => [mapText(key, change), mapText(item, change)]));
}

/** The file as valid YAML with the same lines, for finding the line of a value. */
export const withoutErb = (content: string) => content.replace(outputTag, 'erb');

/** Throws if the file has any other Ruby. */
export function parseTemplate(file: string, content: string): Template {
  // A file cannot contain its own hash.
  const marker = `erb${hashHex(content, 12)}`;
  const tags: VariableTag[] = [];
  const lines = content.split('\n').map((text, index) => {
    const line = index + 1;
    const replaced = text.replace(outputTag, (whole, code: string) => {
      const tag = parseExpression(code.trim());
      return tag ? `${marker}_${tags.push({ ...tag, line, source: whole }) - 1}_` : whole;
    });
    // `<%= %>` inside a YAML comment has no effect, so it is allowed.
    if (!(/^\s*#/.test(replaced) ? /<%(?!=)/ : /<%/).test(replaced)) return replaced;
    throw invalid(
      file,
      line,
      'leasemux does not run embedded Ruby (ERB, <% %>)',
      'Replace it with a literal value, <%= ENV["NAME"] %> or <%= ENV.fetch("NAME", "default") %>. To open a directory without the file, use --plain.',
    );
  });
  const words = new RegExp(`${marker}_(\\d+)_`, 'g');
  const substitute = (parsed: unknown, textOf: (tag: VariableTag) => string) =>
    mapText(parsed, (text) =>
      text.replace(words, (whole, index: string) => {
        const tag = tags[Number(index)];
        return tag ? textOf(tag) : whole;
      }),
    );
  return {
    yaml: lines.join('\n'),
    fill: (parsed, env) => substitute(parsed, (tag) => valueOf(file, tag, env)),
    restore: (parsed) => substitute(parsed, ({ source }) => source),
  };
}

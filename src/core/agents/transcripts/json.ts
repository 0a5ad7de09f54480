// Transcript formats are private, so any field may be missing or have another type.

/** The value at a dotted path, such as `message.content`. */
export function valueAt(value: unknown, path: string): unknown {
  const step = (parent: unknown, key: string) =>
    typeof parent === 'object' && parent !== null ? (parent as Record<string, unknown>)[key] : undefined;
  return path.split('.').reduce(step, value);
}

export function stringAt(value: unknown, path: string): string | undefined {
  const found = valueAt(value, path);
  return typeof found === 'string' ? found : undefined;
}

export function listAt(value: unknown, path: string): unknown[] {
  const found = valueAt(value, path);
  return Array.isArray(found) ? found : [];
}

/** Milliseconds since the epoch, from a number or an ISO date. */
export function timeAt(value: unknown, path: string): number | undefined {
  const found = valueAt(value, path);
  return typeof found === 'number' ? found : Date.parse(stringAt(value, path) ?? '') || undefined;
}

export function sumAt(value: unknown, ...paths: string[]): number {
  const numbers = paths.map((path) => valueAt(value, path)).filter((found) => typeof found === 'number');
  return numbers.reduce((sum, number) => sum + number, 0);
}

/** The text of content that is a string or a list of parts. The model's reasoning is left out. */
export function textAt(value: unknown, path: string, separator = '\n\n'): string {
  const parts = listAt(value, path).filter(
    (part) => !valueAt(part, 'thought') && /text$/i.test(stringAt(part, 'type') ?? 'text'),
  );
  return stringAt(value, path) ?? parts.flatMap((part) => stringAt(part, 'text') ?? []).join(separator);
}

/** Undefined for text that is not JSON, such as a line that is still being written. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

import type { Subject } from './model.js';

export function unusedName({ workspace }: Subject, base = 'shell', reserved: readonly string[] = []): string {
  const taken = new Set([...workspace.terminals.map(({ name }) => name), ...reserved]);
  let name = base;
  for (let number = 2; taken.has(name); number++) name = `${base}${number}`;
  return name;
}

import type { Subject } from './model.js';

export function unusedName({ workspace }: Subject): string {
  const taken = new Set(workspace.terminals.map(({ name }) => name));
  let name = 'shell';
  for (let number = 2; taken.has(name); number++) name = `shell${number}`;
  return name;
}

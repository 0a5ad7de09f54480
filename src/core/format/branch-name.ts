// Branch names that we choose for the user.

const MAX_WORDS = 4;
const MAX_CHARACTERS = 32;
/** A name is suggested again after every key, and a pasted prompt can be long. */
const MAX_READ = 1000;

const fillers = new Set(
  `a an and are as at be by can could do for from i in into is it its let lets me my need of on or our please should so
  that the this to us want we when will with would you your`.split(/\s+/),
);

/** git cannot have both `fix` and `fix/login`, because one is a file and the other needs a folder. */
export const isNestedBranch = (one: string, other: string) =>
  one.startsWith(`${other}/`) || other.startsWith(`${one}/`);

function unused(name: string, taken: readonly string[], agents: readonly string[] = []): string {
  const isTaken = (one: string) => taken.some((other) => other === one || isNestedBranch(one, other));
  let candidate = name;
  for (let suffix = 2; [candidate, ...branchesFor(candidate, agents)].some(isTaken); suffix++)
    candidate = `${name}-${suffix}`;
  return candidate;
}

/**
 * A valid name from the prompt's first words: `fix-redirect-after-login`. Neither it nor any agent's branch is
 * `taken`. Empty if the prompt has no words.
 */
export function suggestBranch(
  prompt: string,
  taken: readonly string[] = [],
  agents: readonly string[] = [],
): string {
  const wordsIn = (line: string) => line.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  const text = prompt
    .trimStart()
    .slice(0, MAX_READ)
    .toLowerCase()
    .normalize('NFC')
    .replace(/https?:\/\/\S*\/|['’]/g, '');
  const words =
    text
      .split('\n')
      .map(wordsIn)
      .find((line) => line.length > 0) ?? [];
  const telling = words.filter((word) => !fillers.has(word));
  const chosen = (telling.length > 0 ? telling : words).slice(0, MAX_WORDS);
  while (chosen.length > 1 && chosen.join('-').length > MAX_CHARACTERS) chosen.pop();
  const name = Array.from(chosen.join('-')).slice(0, MAX_CHARACTERS).join('');
  return name && unused(name, taken, agents);
}

/** Each agent's branch. One agent gets `branch` itself, and several get `branch-claude`, `branch-codex` and so on. */
export function branchesFor(branch: string, agents: readonly string[]): string[] {
  if (agents.length <= 1) return [branch];
  const names: string[] = [];
  for (const agent of agents) names.push(unused(`${branch}-${agent}`, names));
  return names;
}

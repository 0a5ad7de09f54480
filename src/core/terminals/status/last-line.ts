// Finds the end of a command's output above a shell's prompt. The prompt is the user's own, so this is a heuristic.

const firstWord = (line = '') => /\S+/.exec(line)?.[0] ?? '';

/** Whether the line starts with a frame or a Powerline glyph, or names the directory, as a prompt's upper line does. */
function looksLikePrompt(line: string, directory: string): boolean {
  const name = directory.slice(directory.lastIndexOf('/') + 1);
  const namesDirectory = (word: string) => word === '~' || word === name || word.endsWith(`/${name}`);
  return /^[\u2500-\u259f\ue000-\uf8ff]/.test(line) || line.split(/[\s:[\]()]+/).some(namesDirectory);
}

/** Whether the prompt on the last line has another line above it, judging by the earlier prompts. */
function hasUpperLine(lines: readonly string[], directory: string, isWhole: boolean): boolean {
  const [upper = '', prompt] = lines.slice(-2);
  const sign = firstWord(prompt);
  const earlier = [...lines.keys()].slice(0, -1).filter((index) => firstWord(lines[index]) === sign);
  const alike = earlier.filter((index) => firstWord(lines[index - 1]) === firstWord(upper));
  // Only the whole history has the first prompt, which no command's output can precede.
  if (isWhole && earlier.length > 0 && alike.length === earlier.length) return true;
  return sign.length <= 4 && (alike.length > 0 || earlier.length === 0) && looksLikePrompt(upper, directory);
}

/**
 * The lines that are not blank above the prompt, oldest first. `isWhole` says that `text` starts where the terminal's
 * output does.
 */
export function linesAbovePrompt(text: string, directory: string, isWhole: boolean): string[] {
  const lines = text.split('\n').flatMap((line) => line.trim() || []);
  const height = lines.length > 2 && hasUpperLine(lines, directory, isWhole) ? 2 : 1;
  const prompt = lines.splice(-height).at(-1) ?? '';
  // Enter on an empty line leaves another prompt, and the last one may have a draft after it.
  const isBarePrompt = (line = '') =>
    line !== '' && `${prompt} `.startsWith(`${line.replace(/ *\^C$/, '')} `);
  while (isBarePrompt(lines.at(-1))) lines.splice(-height);
  return lines;
}

/** Node ends a crash report with its version, which says nothing of the cause. */
export function lastLineOf(lines: readonly string[]): string {
  const last = lines.at(-1) ?? '';
  const error = /^Node\.js v\d/.test(last) && lines.findLast((line) => /^\w*Error\b/.test(line));
  return error || last;
}

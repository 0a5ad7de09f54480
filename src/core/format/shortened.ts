/** Cuts `text` to at most `maxCharacters`, ending it with an ellipsis if anything was cut. */
export function shortened(text: string, maxCharacters: number): string {
  const characters = Array.from(text.slice(0, 2 * maxCharacters + 1));
  return characters.length > maxCharacters ? `${characters.slice(0, maxCharacters - 1).join('')}…` : text;
}

/**
 * The index of `wanted` in a later copy of the lines or messages that it was found in, or -1. `fromEnd` of them
 * followed it then, and more may have been added since, so the nearest at or above that place is taken.
 */
export function findAgain(texts: readonly string[], wanted: string, fromEnd: number): number {
  const place = texts.length - 1 - fromEnd;
  const above = texts.findLastIndex((text, index) => index <= place && text.includes(wanted));
  return above === -1 ? texts.findIndex((text) => text.includes(wanted)) : above;
}

function editDistance(left: string, right: string): number {
  let row = Array.from({ length: right.length + 1 }, (_, column) => column);
  for (let index = 0; index < left.length; index++) {
    const next = [index + 1];
    for (let column = 0; column < right.length; column++) {
      const substitution = (row[column] ?? 0) + Number(left[index] !== right[column]);
      next.push(Math.min(substitution, (row[column + 1] ?? 0) + 1, (next[column] ?? 0) + 1));
    }
    row = next;
  }
  return row[right.length] ?? 0;
}

/** `Did you mean X? `, or nothing if no candidate is close. */
export function didYouMean(given: string, candidates: readonly string[]): string {
  const fold = (text: string) => text.slice(0, 100).toLowerCase().replace(/[-_]/g, '');
  const [best] = candidates
    .map((candidate) => ({ candidate, distance: editDistance(fold(given), fold(candidate)) }))
    .filter(({ distance }) => distance <= Math.min(given.length - 1, Math.max(2, given.length / 4)))
    .sort((a, b) => a.distance - b.distance);
  return best ? `Did you mean ${best.candidate}? ` : '';
}

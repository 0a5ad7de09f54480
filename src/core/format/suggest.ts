import editDistance from 'leven';

/** Returns `Did you mean X? ` for the closest candidate, or an empty string if none is close. */
export function didYouMean(given: string, candidates: readonly string[]): string {
  const fold = (text: string) => text.slice(0, 100).toLowerCase().replace(/[-_]/g, '');
  const [best] = candidates
    .map((candidate) => ({ candidate, distance: editDistance(fold(given), fold(candidate)) }))
    .filter(({ distance }) => distance <= Math.min(given.length - 1, Math.max(2, given.length / 4)))
    .sort((a, b) => a.distance - b.distance);
  // As `window_name` is for `name`.
  const meant = best?.candidate ?? candidates.find((candidate) => candidate.endsWith(`_${given}`));
  return meant ? `Did you mean ${meant}? ` : '';
}

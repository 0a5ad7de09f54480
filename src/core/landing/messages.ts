// The default messages of the commits and pull requests that a landing creates.

export const subjectOf = (message: string) => message.split('\n', 1)[0] ?? '';

/** One message for all of a branch's commits, which are given oldest first. */
export function summaryOf(branch: string, messages: readonly string[]): string {
  const distinct = [...new Set(messages.filter(Boolean))];
  const [first = branch] = distinct;
  if (distinct.length <= 1) return first;
  return [subjectOf(first), ...distinct.map((message) => `* ${message}`)].join('\n\n');
}

export const mergeMessage = (from: string, into: string) => `Merge branch '${from}' into ${into}`;

/** The sections of `lmx --help`, in order, with their commands. */
export const helpGroups: Record<string, string[]> = {
  'Everyday commands:': ['open', 'ls', 'attach', 'launch', 'send', 'read', 'run', 'kill', 'worktree'],
  'Review and landing:': ['diff', 'review', 'check', 'land', 'discard'],
  'Terminals:': ['prompt', 'answer', 'queue', 'wait', 'signal', 'restart', 'fork', 'search', 'rename'],
  'Monitoring:': ['status', 'inbox', 'dismiss', 'watch', 'statusline', 'events', 'log'],
  'Save and restore:': ['save', 'restore', 'prune'],
  'Leases and permissions:': ['lease', 'approvals', 'approve', 'deny', 'revoke', 'profile', 'trust'],
  'Setup and servers:': [
    'doctor',
    'setup',
    'config',
    'host',
    'watcher',
    'mcp',
    'completion',
    'serve',
    'help',
  ],
};

export function helpGroupOf(command: string): string {
  return Object.entries(helpGroups).find(([, commands]) => commands.includes(command))?.[0] ?? '';
}

const helpOrder = Object.values(helpGroups).flat();

/** Compares operation names, such as `open` and `lease.take`, by their position in the help. */
export function byHelpOrder(a: string, b: string): number {
  const positionOf = (name: string) => helpOrder.indexOf(name.split('.')[0] ?? '');
  return positionOf(a) - positionOf(b);
}

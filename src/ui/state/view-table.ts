// To add a view, give it a key in `viewKeys`, a file in lists/, and an entry here.
import type { ViewDefinition } from '../lists/definition.js';
import { inboxView } from '../lists/inbox.js';
import { leasesView } from '../lists/leases.js';
import { logView } from '../lists/log.js';
import { terminalsView } from '../lists/terminals.js';
import { worktreesView } from '../lists/worktrees.js';
import type { View } from './model.js';

export const views: Record<View, ViewDefinition> = {
  terminals: terminalsView,
  leases: leasesView,
  inbox: inboxView,
  log: logView,
  worktrees: worktreesView,
};

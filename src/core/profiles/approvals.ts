import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { redact, maskSecrets } from '../redact.js';
import { addApprovalRequest, approvalRecords, removeApproval } from '../store/approval-records.js';
import type { Profile, ProfileLayer } from '../store/profile-format.js';
import { hashHex } from '../system/digest.js';
import { profileCatalogue } from './catalogue.js';
import type { Violation } from './commands/check.js';
import type { PolicyRequest } from './policy.js';
import { namesOf } from './profile.js';
import { findViolations, ruleLabel, type Submission } from './verdict.js';

/** A hash that identifies an ask rule. Editing the rule changes it. */
function ruleKey({ name, source, commands }: ProfileLayer, rule: string): string {
  return hashHex(
    JSON.stringify([source, name, rule, commands.ask.find(({ command }) => command === rule)?.reason]),
    16,
  );
}

function keysOf(layer: ProfileLayer): string[] {
  return [
    ...layer.commands.ask.map(({ command }) => command),
    ...layer.policy.map((script) => `policy ${script}`),
  ].map((rule) => ruleKey(layer, rule));
}

/** Removes each permanent approval whose rule has been edited. Returns the keys of the current rules. */
export async function expireEditedApprovals(call: Call, root: string, workspace = root): Promise<string[]> {
  const catalogue = await profileCatalogue(call, root);
  const current = catalogue.resolve(catalogue.names).layers.flatMap(keysOf);
  for (const { id, workspace: approvedIn, ruleKeys } of approvalRecords(call.store)) {
    if (approvedIn === workspace && !ruleKeys.every((key) => current.includes(key)))
      removeApproval(call.store, id, 'always');
  }
  return current;
}

/** A one-time approval that has just been consumed. */
export interface Permit {
  /** Restores the approval, for when the command did not run after all. */
  restore(): void;
}

const describeViolation = (violation: Violation) =>
  `${ruleLabel(violation)}${violation.reason ? `: ${violation.reason}` : ''}`;

/** Throws unless the agent may run the command. Consumes a one-time approval if one was needed. */
export async function requirePermission(
  call: Call,
  profile: Profile,
  submission: Submission,
  request: PolicyRequest,
): Promise<Permit | undefined> {
  const violations = await findViolations(call, profile, submission, request);
  const [first] = violations;
  if (!first) return undefined;
  if (first.verdict === 'deny') {
    throw new LeasemuxError(
      'command_denied',
      `The profile ${profile.layers[first.layer]?.name} denies "${maskSecrets(first.command)}" (${describeViolation(first)}).`,
      'Nothing was run. Use a different approach, or ask the user to run it.',
      { rule: ruleLabel(first) },
    );
  }

  const keyOf = ({ layer, rule }: Violation) => {
    const owner = profile.layers[layer];
    return owner && rule !== null ? ruleKey(owner, rule) : '';
  };
  const { actor, terminal, workspace, cwd, command } = request;
  const current = await expireEditedApprovals(call, profile.root, workspace);
  const answers = approvalRecords(call.store).filter(
    (one) => one.actor === actor && one.workspace === workspace,
  );
  const approved = answers.filter(({ state }) => state === 'always').flatMap(({ ruleKeys }) => ruleKeys);
  const unapproved = violations.filter((violation) => !approved.includes(keyOf(violation)));
  const [firstUnapproved] = unapproved;
  if (!firstUnapproved) return undefined;

  const ruleKeys = unapproved.every((violation) => current.includes(keyOf(violation)))
    ? [...new Set(unapproved.map(keyOf))]
    : [];
  const id = hashHex(JSON.stringify([actor, workspace, cwd, command, namesOf(profile), ruleKeys]), 12);
  const answer = answers.find((one) => one.id === id);
  if (answer && removeApproval(call.store, id, 'once'))
    return { restore: () => addApprovalRequest(call.store, { ...answer, state: 'once' }) };
  if (answer?.state === 'denied') {
    throw new LeasemuxError(
      'command_denied',
      `The user denied "${maskSecrets(firstUnapproved.command)}".`,
      'Nothing was run. Use a different approach.',
      { approvalId: id },
    );
  }
  const rule = [...new Set(unapproved.map(ruleLabel))].join(', ');
  addApprovalRequest(call.store, {
    id,
    state: 'pending',
    actor,
    terminal,
    workspace,
    cwd,
    command: redact(maskSecrets(command), call.secrets),
    rule,
    ruleKeys,
    askedAt: new Date().toISOString(),
  });
  throw new LeasemuxError(
    'approval_required',
    `"${maskSecrets(firstUnapproved.command)}" needs the user's approval (${describeViolation(firstUnapproved)}).`,
    `Nothing was run. The user can approve it in the Inbox, or with lmx approve ${id}. Then retry, or add --wait.`,
    { approvalId: id, rule },
  );
}

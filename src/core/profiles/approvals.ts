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

/** Changes when the rule is edited. */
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

/** Drops each approval for good whose rule was edited. Returns the keys of the rules as they are now. */
export async function expireEditedApprovals(call: Call, root: string, workspace = root): Promise<string[]> {
  const catalogue = await profileCatalogue(call, root);
  const current = catalogue.resolve(catalogue.names).layers.flatMap(keysOf);
  for (const { id, workspace: its, ruleKeys } of approvalRecords(call.store)) {
    if (its === workspace && !ruleKeys.every((key) => current.includes(key)))
      removeApproval(call.store, id, 'always');
  }
  return current;
}

/** Leave to go ahead. */
export interface Permit {
  /** Restores an approval for one run, if nothing was run after all. */
  giveBack(): void;
}

const because = (finding: Violation) => `${ruleLabel(finding)}${finding.reason ? `: ${finding.reason}` : ''}`;

/** Returns if the agent may go ahead, having used up any approval for one run. */
export async function requirePermission(
  call: Call,
  profile: Profile,
  submission: Submission,
  request: PolicyRequest,
): Promise<Permit | undefined> {
  const findings = await findViolations(call, profile, submission, request);
  const [first] = findings;
  if (!first) return undefined;
  if (first.verdict === 'deny') {
    throw new LeasemuxError(
      'command_denied',
      `The profile ${profile.layers[first.layer]?.name} denies "${maskSecrets(first.command)}" (${because(first)}).`,
      'Nothing was run. Do it another way, or ask the person to.',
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
  const open = findings.filter((finding) => !approved.includes(keyOf(finding)));
  const [asks] = open;
  if (!asks) return undefined;

  const ruleKeys = open.every((finding) => current.includes(keyOf(finding)))
    ? [...new Set(open.map(keyOf))]
    : [];
  const id = hashHex(JSON.stringify([actor, workspace, cwd, command, namesOf(profile), ruleKeys]), 12);
  const answer = answers.find((one) => one.id === id);
  if (answer && removeApproval(call.store, id, 'once'))
    return { giveBack: () => addApprovalRequest(call.store, { ...answer, state: 'once' }) };
  if (answer?.state === 'denied') {
    throw new LeasemuxError(
      'command_denied',
      `The person denied "${maskSecrets(asks.command)}".`,
      'Nothing was run. Do it another way.',
      { approvalId: id },
    );
  }
  const rule = [...new Set(open.map(ruleLabel))].join(', ');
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
    `"${maskSecrets(asks.command)}" needs the person's approval (${because(asks)}).`,
    `Nothing was run. The person answers in the Inbox, or with lmx approve ${id}. Then call again, or add --wait.`,
    { approvalId: id, rule },
  );
}

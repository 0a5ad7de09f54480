import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { conceal, maskSecrets } from '../secrets.js';
import { addQuestion, approvalRecords, removeApproval } from '../store/approval-records.js';
import { hashHex } from '../system/digest.js';
import { profileCatalogue } from './catalogue.js';
import type { Finding } from './commands/judge.js';
import type { PolicyRequest } from './policy.js';
import { namesOf, type Profile, type ProfileLayer } from './profile.js';
import { objectionsTo, ruleLabel, type Submission } from './verdict.js';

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

/** The rules that the person has approved for good. An approval whose rule was edited lapses here. */
async function standingKeys(
  call: Call,
  profile: Profile,
  { actor, workspace }: PolicyRequest,
): Promise<string[]> {
  const standing = approvalRecords(call.store).filter(
    (one) => one.state === 'always' && one.actor === actor && one.workspace === workspace,
  );
  if (standing.length === 0) return [];
  const catalogue = await profileCatalogue(call, profile.root);
  const current = catalogue.resolve(catalogue.names).layers.flatMap(keysOf);
  const lapsed = standing.filter(({ ruleKeys }) => !ruleKeys.every((key) => current.includes(key)));
  for (const { id } of lapsed) removeApproval(call.store, id, 'always');
  return standing.filter((one) => !lapsed.includes(one)).flatMap(({ ruleKeys }) => ruleKeys);
}

const because = (finding: Finding) => `${ruleLabel(finding)}${finding.reason ? `: ${finding.reason}` : ''}`;

/** Returns if the agent may go ahead, having used up any approval for one run. */
export async function requirePermission(
  call: Call,
  profile: Profile,
  submission: Submission,
  request: PolicyRequest,
): Promise<void> {
  const findings = await objectionsTo(call, profile, submission, request);
  const [first] = findings;
  if (!first) return;
  if (first.verdict === 'deny') {
    throw new LeasemuxError(
      'command_denied',
      `The profile ${profile.layers[first.layer]?.name} denies "${maskSecrets(first.command)}" (${because(first)}).`,
      'Nothing was run. Do it another way, or ask the person to.',
      { rule: ruleLabel(first) },
    );
  }

  const keyOf = ({ layer, rule }: Finding) => {
    const owner = profile.layers[layer];
    return owner && rule !== null ? ruleKey(owner, rule) : '';
  };
  const approved = await standingKeys(call, profile, request);
  const open = findings.filter((finding) => !approved.includes(keyOf(finding)));
  const [asks] = open;
  if (!asks) return;

  const { actor, terminal, workspace, cwd, command } = request;
  const ruleKeys = open.every(keyOf) ? [...new Set(open.map(keyOf))] : [];
  const id = hashHex(JSON.stringify([actor, workspace, cwd, command, namesOf(profile), ruleKeys]), 12);
  if (removeApproval(call.store, id, 'once')) return;
  if (approvalRecords(call.store).some((one) => one.id === id && one.state === 'denied')) {
    throw new LeasemuxError(
      'command_denied',
      `The person denied "${maskSecrets(asks.command)}".`,
      'Nothing was run. Do it another way.',
      { approvalId: id },
    );
  }
  const rule = [...new Set(open.map(ruleLabel))].join(', ');
  addQuestion(call.store, {
    id,
    state: 'pending',
    actor,
    terminal,
    workspace,
    cwd,
    command: conceal(maskSecrets(command), call.secrets),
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

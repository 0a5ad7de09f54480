import { type Host, readHosts } from '../../config/hosts.js';
import type { Call } from '../../context.js';
import { asFailure } from '../../errors.js';
import type { Workspace } from '../../types.js';
import { plural } from '../../format/text.js';
import { HostClient } from '../remote/client.js';
import { checkConfig, checkStore } from './files.js';
import { type Finding, ok, problem } from './finding.js';
import { checkAgents, checkShells } from './programs.js';
import { checkSandbox } from './sandbox.js';
import { checkProgram, checkServer, checkTakeoverKey } from './tmux.js';

/** A check may also throw: every failure of ours has its cause and its remedy. */
type Check = [name: string, run: (call: Call) => Finding | Promise<Finding>];

const localChecks: Check[] = [
  ['tmux', checkProgram],
  ['server', checkServer],
  ['takeover key', checkTakeoverKey],
  ['store', checkStore],
  ['config', checkConfig],
  ['sandbox', checkSandbox],
  ['shells', checkShells],
  ['agents', checkAgents],
];

async function checkHost(call: Call, { name }: Host): Promise<Finding> {
  const link = new HostClient(call, name, undefined);
  try {
    const { workspaces } = (await link.call(call.actor, 'ls', {}, {})) as { workspaces: Workspace[] };
    return ok(`answers, with ${plural(workspaces.length, 'workspace')}`);
  } finally {
    await link.close();
  }
}

function hostChecks({ paths }: Call): Check[] {
  try {
    const hosts = readHosts(paths);
    if (hosts.length === 0) return [['hosts', () => ok('none')]];
    return hosts.map((host) => [`host ${host.name}`, (call) => checkHost(call, host)]);
  } catch (error) {
    return [['hosts', () => Promise.reject(asFailure(error))]];
  }
}

/** Starts no tmux server, and changes nothing in one. */
export async function doctor(call: Call): Promise<{ ok: boolean; checks: (Finding & { name: string })[] }> {
  const checks = await Promise.all(
    [...localChecks, ...hostChecks(call)].map(async ([name, run]) => {
      try {
        return { name, ...(await run(call)) };
      } catch (error) {
        const { message, hint } = asFailure(error);
        return { name, ...problem(message, hint) };
      }
    }),
  );
  return { ok: checks.every(({ status }) => status !== 'problem'), checks };
}

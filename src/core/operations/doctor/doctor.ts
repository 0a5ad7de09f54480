import { type Host, readHosts } from '../../config/hosts.js';
import type { Call } from '../../context.js';
import { asFailure } from '../../errors.js';
import { plural } from '../../format/text.js';
import type { Workspace } from '../../types.js';
import { HostClient, listOperation } from '../remote/client.js';
import { checkConfig, checkStore } from './files.js';
import { type Finding, ok, problem } from './finding.js';
import { checkAgents, checkShells } from './programs.js';
import { checkSandbox } from './sandbox.js';
import { checkHooks, checkProgram, checkServer, checkTakeoverKey } from './tmux.js';

/** A check may also throw. The error's message and hint then become the finding's detail and remedy. */
type Check = [name: string, run: (call: Call) => Finding | Promise<Finding>];

const localChecks: Check[] = [
  ['tmux', checkProgram],
  ['server', checkServer],
  ['tmux hooks', checkHooks],
  ['takeover key', checkTakeoverKey],
  ['store', checkStore],
  ['config', checkConfig],
  ['sandbox', checkSandbox],
  ['shells', checkShells],
  ['agents', checkAgents],
];

async function checkHost(call: Call, { name }: Host): Promise<Finding> {
  const client = new HostClient(call, name, undefined);
  try {
    const { workspaces } = (await client.call(call.actor, listOperation, {}, {})) as {
      workspaces: Workspace[];
    };
    return ok(`reachable, with ${plural(workspaces.length, 'workspace')}`);
  } finally {
    await client.close();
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

/** Never starts or changes a tmux server. */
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

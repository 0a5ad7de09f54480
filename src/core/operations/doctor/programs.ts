import { basename } from 'node:path';
import { allAgents, ignoringConfigErrors } from '../../agents/catalogue.js';
import type { Call } from '../../context.js';
import { execute } from '../../system/execute.js';
import { findProgram } from '../../system/files.js';
import { userShell } from '../../terminals/shell/names.js';
import { asHookedShell, hookedShells } from '../../terminals/shell/quoting.js';
import { type Finding, ok, problem, warning } from './finding.js';

/** Empty if the program does not report one. */
async function versionOf(path: string, { env }: Call): Promise<string> {
  const { stdout } = await execute(path, ['--version'], { env, timeoutMs: 5000 });
  return /\d+(\.\d+)+/.exec(stdout)?.[0] ?? '';
}

/** An unknown version does not count as older. */
function isOlder(version: string, minimum: string): boolean {
  const parts = version.split('.').map(Number);
  const differences = minimum.split('.').map((part, index) => (parts[index] ?? 0) - Number(part));
  return version !== '' && (differences.find((difference) => difference !== 0) ?? 0) < 0;
}

export async function checkShells(call: Call): Promise<Finding> {
  const { env } = call;
  const shell = userShell(env);
  if (env.SHELL && !findProgram(env.SHELL, env))
    return problem(`$SHELL is ${env.SHELL}, which cannot be run.`, 'Set SHELL to a shell that is installed.');
  if (!asHookedShell(basename(shell))) {
    return warning(
      `Your shell is ${shell}, but run, fork and saved shell state need bash, zsh or fish.`,
      'Start a supported shell when you need them. Run: lmx launch :bash',
    );
  }
  if (!findProgram('bash', env))
    return warning("bash is not on PATH, and agents' terminals use it by default.", 'Install bash.');
  const others = hookedShells
    .filter((name) => name !== basename(shell))
    .flatMap((name) => findProgram(name, env) ?? []);
  const shells = await Promise.all(
    [shell, ...others].map(async (path) => ({ name: basename(path), version: await versionOf(path, call) })),
  );
  const found = shells
    .map(({ name, version }) => `${name} ${version.split('.', 2).join('.')}`.trim())
    .join(', ');
  const oldBash = shells.find(({ name, version }) => name === 'bash' && isOlder(version, '4.4'));
  if (!oldBash) return ok(found);
  const draftLimit = isOlder(oldBash.version, '4')
    ? ' Under command rules, a command and its Enter must be one send.'
    : '';
  return warning(
    `${found}. This bash cannot save its state, so it cannot be forked, and a restore loses its variables.${draftLimit}`,
    'Install bash 4.4 or later, and put it first on PATH. On macOS, run: brew install bash',
  );
}

/** The agent's name and both versions, if it is too old for the flags that leasemux passes. */
async function describeIfTooOld(call: Call, name: string, path: string, minimum?: string): Promise<string[]> {
  const version = minimum ? await versionOf(path, call) : '';
  return minimum && isOlder(version, minimum)
    ? [`${name} ${version} is too old: leasemux needs ${minimum} or later.`]
    : [];
}

export async function checkAgents(call: Call): Promise<Finding> {
  const agents = await allAgents(ignoringConfigErrors(call));
  const installed = agents.flatMap((agent) => {
    const path = findProgram(agent.command, call.env);
    return path ? [{ ...agent, path }] : [];
  });
  if (installed.length === 0) {
    return warning(
      `None of ${agents.map(({ name }) => name).join(', ')} is on PATH.`,
      'Install one to use launch --agent, or declare yours under `agents:` in your leasemux.yaml.',
    );
  }
  const names = installed.map(({ name }) => name).join(', ');
  const tooOld = (
    await Promise.all(
      installed.map(({ name, path, min_version }) => describeIfTooOld(call, name, path, min_version)),
    )
  ).flat();
  return tooOld.length === 0
    ? ok(names)
    : warning(`${names}. ${tooOld.join(' ')}`, 'Upgrade before you use launch --agent.');
}

import { basename } from 'node:path';
import { agentCommands, ignoringConfigErrors } from '../../agents/catalogue.js';
import type { Call } from '../../context.js';
import { execute } from '../../system/execute.js';
import { findProgram } from '../../system/files.js';
import { userShell } from '../../terminals/shell/names.js';
import { asHookedShell, hookedShells } from '../../terminals/shell/quoting.js';
import { type Finding, ok, problem, warning } from './finding.js';

async function versionOf(path: string, { env }: Call): Promise<string> {
  const { stdout } = await execute(path, ['--version'], { env, timeoutMs: 5000 });
  return `${basename(path)} ${/\d+\.\d+/.exec(stdout)?.[0] ?? ''}`.trim();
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
  return ok((await Promise.all([shell, ...others].map((path) => versionOf(path, call)))).join(', '));
}

export async function checkAgents(call: Call): Promise<Finding> {
  const agents = [...(await agentCommands(ignoringConfigErrors(call)))];
  const installed = agents.filter(([, command]) => findProgram(command, call.env)).map(([name]) => name);
  if (installed.length > 0) return ok(installed.join(', '));
  return warning(
    `None of ${agents.map(([name]) => name).join(', ')} is on PATH.`,
    'Install one to use launch --agent, or declare yours under `agents:` in your leasemux.yaml.',
  );
}

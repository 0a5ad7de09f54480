// Builds a terminal's plan from a launch request and the declarations in the config files.
import { resolve } from 'node:path';
import { paneName } from '../config/layout/layout.js';
import { trustedProject } from '../config/project.js';
import type { TerminalDeclaration } from '../config/schema.js';
import type { Size } from '../config/size.js';
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { didYouMean } from '../format/suggest.js';
import type { Profile } from '../store/profile-format.js';
import { expandHome } from '../system/environment.js';
import { isEnterable, isFile, isWithin, realPathOrNull } from '../system/files.js';
import { PERSON } from '../types.js';
import type { WorkspaceHandle } from '../workspaces/inventory.js';
import { agentTerminalName } from '../workspaces/scope.js';
import { planProfile } from './profile.js';
import type { TerminalPlan } from './terminal-plan.js';

export interface TerminalRequest {
  name: string;
  /** The key of an agent's own instance of a declared terminal. */
  session?: string;
  program?: string[];
  cwd?: string;
  size?: Size;
  /** Ignore the project file. */
  plain?: boolean;
  profile?: string;
  sandbox?: 'none' | 'linux_bwrap';
}

/** The parts of a workspace that decide where a terminal starts. */
export type WorkspaceLocation = Pick<WorkspaceHandle, 'root' | 'terminals'>;

type Declared = TerminalDeclaration & { profiles: string[] };

const isUnset = (cwd: string | undefined) => cwd === undefined || ['', '.', './'].includes(cwd);

/** The project's declaration overrides the user's, but a profile that the user assigned to the name still applies. */
async function declarationsFor(
  call: Call,
  { root }: WorkspaceLocation,
  plain = false,
): Promise<Map<string, Declared>> {
  const project = root && !(plain && call.actor === PERSON) ? await trustedProject(call, root) : null;
  const userDeclarations = (await call.userFile()).terminals ?? new Map<string, TerminalDeclaration>();
  const all = new Map<string, TerminalDeclaration>([
    ['bash', {}],
    ...userDeclarations,
    ...(project?.file.terminals ?? []),
  ]);
  return new Map(
    [...all].map(([name, declared]) => [
      name,
      { ...declared, profiles: [userDeclarations.get(name)?.profile ?? [], declared.profile ?? []].flat() },
    ]),
  );
}

function argvOf(
  { command = 'bash', args = [] }: TerminalDeclaration,
  directory: string,
  home: string,
): string[] {
  const program = expandHome(command, home);
  // `command: npm run dev` is a shell command line. With `args`, `command` is a single word.
  const isLine = args.length === 0 && /[\s;&|<>$]/.test(command) && !isFile(resolve(directory, program));
  return isLine ? ['/bin/sh', '-c', command] : [program, ...args];
}

function firstEnterable(candidates: string[], code: 'bad_input' | 'workspace_unavailable'): string {
  const directory = candidates.find(isEnterable);
  if (directory) return directory;
  throw new LeasemuxError(
    code,
    `${candidates[0]} is not an accessible directory.`,
    'Use a directory that exists.',
  );
}

function overriddenDirectory(base: string, cwd: string, name: string, declared: TerminalDeclaration): string {
  if (!declared.allow_cwd_override) {
    throw new LeasemuxError(
      'not_allowed',
      `The terminal ${name} must start in its declared directory.`,
      'Omit cwd and use cd, or ask the user to set allow_cwd_override.',
    );
  }
  const path = realPathOrNull(cwd.startsWith('/') ? cwd : `${base}/${cwd}`) ?? resolve(base, cwd);
  if (!isWithin(base, path))
    throw new LeasemuxError(
      'not_allowed',
      `${cwd} is outside the workspace.`,
      `Use a directory inside ${base}.`,
    );
  return firstEnterable([path], 'bad_input');
}

function startDirectory(
  call: Call,
  base: string,
  { name, cwd }: TerminalRequest,
  declared: TerminalDeclaration | undefined,
  profile: Profile | undefined,
): string {
  const isRestricted = declared !== undefined && call.scope !== undefined;
  if (cwd !== undefined && !isRestricted)
    return firstEnterable([resolve(call.cwd, cwd), resolve(base, cwd)], 'bad_input');
  if (cwd !== undefined && declared && !isUnset(cwd)) return overriddenDirectory(base, cwd, name, declared);
  const configured =
    [declared?.cwd, ...(profile?.layers ?? []).map((layer) => layer.cwd)].find((one) => !isUnset(one)) ?? '.';
  return firstEnterable([resolve(base, expandHome(configured, call.paths.home))], 'workspace_unavailable');
}

export function checkTerminalName(name: string): void {
  if (paneName.test(name)) return;
  throw new LeasemuxError(
    'bad_input',
    `"${name}" is not a valid terminal name.`,
    'Use up to 64 letters, digits and _ . @ + -',
  );
}

export async function planLaunch(
  call: Call,
  workspace: WorkspaceLocation,
  request: TerminalRequest,
): Promise<TerminalPlan> {
  const { name, session, program = [] } = request;
  if (session === undefined) checkTerminalName(name);
  const declarations = program.length > 0 ? undefined : await declarationsFor(call, workspace, request.plain);
  const declared = declarations?.get(name);
  if (declarations && !declared && session !== undefined) {
    const names = [...declarations.keys()];
    throw new LeasemuxError(
      'not_found',
      `No terminal "${name}" is declared. The declared ones are: ${names.join(', ')}.`,
      `${didYouMean(name, names)}Launch one of those.`,
    );
  }
  if (request.sandbox && !declared?.allow_sandbox_override) {
    throw new LeasemuxError(
      'not_allowed',
      `The sandbox of the terminal ${name} cannot be overridden.`,
      'Omit sandbox, or ask the user to set allow_sandbox_override.',
    );
  }

  const base = workspace.root ?? (workspace.terminals.find(({ active }) => active)?.cwd || call.paths.home);
  const profile = await planProfile(
    call,
    base,
    [...(declared?.profiles ?? []), ...(request.profile ? [request.profile] : [])],
    request.sandbox,
  );
  const cwd = startDirectory(call, base, request, declared, profile);
  return {
    name: session === undefined ? name : agentTerminalName(call.actor, name, session),
    cwd,
    size: request.size ?? declared?.size,
    plain: request.plain,
    program: {
      argv: declared ? argvOf(declared, cwd, call.paths.home) : program,
      env: Object.fromEntries(declared?.env ?? []),
    },
    record: { declared: declared && name, session, shared: declared?.shared, profile },
  };
}

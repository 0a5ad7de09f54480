import { resolve } from 'node:path';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { maskSecrets } from '../../secrets.js';
import type { Terminal } from '../../shapes.js';
import { isDirectory, isExecutable } from '../../system/files.js';
import { describeTerminal } from '../../terminals/status.js';
import { shellLine } from '../../text.js';
import { launchIn } from '../../workspaces/launch.js';
import { type Aim, checkInstance, findPlace, requireRunning } from '../../workspaces/resolve.js';
import { type Place, survey } from '../../workspaces/survey.js';
import { parseTarget } from '../../workspaces/target.js';

interface LaunchInput extends Aim {
  program?: string[];
  cwd?: string;
}

const terminalName = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.@+-]{0,63}$/u;

function parseNewTerminal(text: string): { workspace: string | null; terminal: string } {
  const target = parseTarget(text);
  if (target.kind !== 'terminal') {
    throw new LeasemuxError(
      'bad_input',
      'A new terminal needs a name.',
      'Write WORKSPACE:NAME, or :NAME in the workspace.',
    );
  }
  if (terminalName.test(target.terminal)) return target;
  throw new LeasemuxError(
    'bad_input',
    `"${target.terminal}" cannot be a terminal's name.`,
    'Use up to 64 letters, digits and _ . @ + -',
  );
}

// tmux would start in another directory without a word.
function startDirectory(call: Call, place: Place, given: string | undefined): string {
  const base = place.root ?? (place.terminals.find(({ active }) => active)?.cwd || call.paths.home);
  const candidates = given === undefined ? [base] : [resolve(call.cwd, given), resolve(base, given)];
  const directory = candidates.find((path) => isDirectory(path) && isExecutable(path));
  if (directory) return directory;
  throw new LeasemuxError(
    given === undefined ? 'workspace_unavailable' : 'bad_input',
    `${candidates[0]} is not a directory that can be entered.`,
    'Name one that exists with --cwd.',
  );
}

export async function launch(
  call: Call,
  input: LaunchInput,
): Promise<{ outcome: 'launched' | 'already_running'; terminal: Terminal }> {
  const { program: argv = [] } = input;
  const { workspace, terminal: name } = parseNewTerminal(input.target);
  const seen = await survey(call);
  checkInstance(seen, input);
  const place = findPlace(call, seen, workspace);
  call.note({
    terminal: `${place.name}:${name}`,
    ...(argv.length > 0 && { command: maskSecrets(shellLine(argv)) }),
  });
  requireRunning(place);

  const { outcome, terminal } = await launchIn(call, place, {
    name,
    cwd: startDirectory(call, place, input.cwd),
    program: { argv },
  });
  return { outcome, terminal: describeTerminal(call, terminal) };
}

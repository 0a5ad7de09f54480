// Ids start again when tmux restarts. This keeps a list that names some from acting on their new owners.
import { LeasemuxError } from '../errors.js';
import { type Reply, type RequestOptions, Tmux } from './gateway.js';
import { option } from './options.js';
import { type Command, equal, unchanged } from './syntax.js';

const RESTARTED = 'leasemux-restarted';

/** Ends the list in any other run of the server. A body that does not parse is the only way that `if` can. */
export function onlyIn(instance: string): Command {
  return ['if', '-F', equal(unchanged({ [option.instance]: instance }), '0'), RESTARTED];
}

export const failedOnRestart = ({ stderr }: Reply) => stderr.includes(RESTARTED);

/** The way to one run of a server, for commands that have no guard of their own. */
export class PinnedTmux extends Tmux {
  constructor(
    { socket, env, blocks }: Tmux,
    private readonly instance: string,
  ) {
    super(socket, env, blocks);
  }

  override async request(commands: readonly Command[], options?: RequestOptions): Promise<Reply> {
    const reply = await super.request([onlyIn(this.instance), ...commands], options);
    if (!failedOnRestart(reply)) return reply;
    throw new LeasemuxError('instance_mismatch', 'tmux has restarted meanwhile.', 'Look again, and retry.');
  }
}

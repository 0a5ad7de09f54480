// tmux reuses ids after a restart. This stops a command list from acting on a new pane or session with an old
// id.
import { LeasemuxError } from '../errors.js';
import { type Reply, type RequestOptions, Tmux } from './gateway.js';
import { option } from './options.js';
import { type Command, equal, unchanged } from './syntax.js';

const RESTARTED = 'leasemux-restarted';

/**
 * Aborts the list in any other server instance. `if` can abort a list only through a body that fails to
 * parse.
 */
export function onlyIn(instance: string): Command {
  return ['if', '-F', equal(unchanged({ [option.instance]: instance }), '0'), RESTARTED];
}

export const failedOnRestart = ({ stderr }: Reply) => stderr.includes(RESTARTED);

/** A gateway tied to one server instance, for commands that have no guard of their own. */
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
    throw new LeasemuxError(
      'instance_mismatch',
      'The tmux server restarted during the call.',
      'Check the current state, and retry.',
    );
  }
}

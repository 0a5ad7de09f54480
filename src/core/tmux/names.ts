import type { Tmux } from './gateway.js';
import { option } from './options.js';
import type { Pane } from './snapshot.js';
import { type Command, literal } from './syntax.js';

/** The actor name that the agent in each pane keeps, by pane id. */
export type KeptActors = ReadonlyMap<string, string>;

const keeping = (actors: KeptActors): Command[] =>
  [...actors].map(([paneId, actor]) => ['set', '-p', '-t', paneId, '--', option.actor, actor]);

/** A window that was named after the terminal gets the new name too. */
export async function renameTerminal(
  tmux: Tmux,
  pane: Pane,
  name: string,
  actors: KeptActors,
): Promise<void> {
  const isNamesake = pane.windowName === pane.name && !pane.namedByProgram;
  await tmux.run(
    [
      ...keeping(actors),
      ['set', '-p', '-t', pane.id, '--', option.name, name],
      ...(isNamesake ? [['rename-window', '-t', pane.windowId, '--', literal(name)]] : []),
    ],
    { repeatable: true },
  );
}

export async function renameSession(
  tmux: Tmux,
  sessionId: string,
  name: string,
  actors: KeptActors,
): Promise<void> {
  await tmux.run([...keeping(actors), ['rename-session', '-t', sessionId, '--', literal(name)]], {
    repeatable: true,
  });
}

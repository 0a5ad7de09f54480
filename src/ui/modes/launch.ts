import type { Workspace } from '../../core/types.js';
import { type Editor, textOf } from '../state/editor.js';
import { targetOf } from '../state/listings.js';
import { callAndWait, type OnHost } from '../state/model.js';
import { typeInto } from '../state/text-box.js';
import { unusedName } from '../state/unused-name.js';
import type { ModeDefinition } from './definition.js';
import { promptLine } from './parts/prompt-line.js';

declare module '../state/model.js' {
  interface Modes {
    launch: { editor: Editor; workspace: OnHost<Workspace> };
  }
}

export const launch: ModeDefinition<'launch'> = {
  guard: 'text',
  press(state, mode, key) {
    if (key.name !== 'enter') return typeInto(state, mode, key);
    const ref = targetOf(mode);
    const target = `${ref.target}:${textOf(mode.editor).trim() || unusedName(mode)}`;
    return callAndWait(state, `Starting ${target}`, {
      request: { name: 'launch', input: { ...ref, target }, host: mode.workspace.host },
      subject: target,
    });
  },
  footer: ({ size }, mode) => [
    promptLine(`New terminal in ${mode.workspace.name}:`, mode.editor, unusedName(mode), size.columns),
  ],
};

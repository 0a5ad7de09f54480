import type { Workspace } from '../../core/types.js';
import { type Editor, textOf } from '../state/editor.js';
import { callAndWait, type OnHost, type Request, step, withNotice } from '../state/model.js';
import { typeInto } from '../state/text-box.js';
import type { ModeDefinition } from './definition.js';
import { promptLine } from './parts/prompt-line.js';

declare module '../state/model.js' {
  interface Modes {
    worktree: { editor: Editor; workspace: OnHost<Workspace> };
  }
}

export const worktree: ModeDefinition<'worktree'> = {
  guard: 'text',
  press(state, mode, key) {
    if (key.name !== 'enter') return typeInto(state, mode, key);
    // Branch and agent names have no spaces, so everything after them is the prompt.
    const [, branch, agent, prompt] =
      /^(\S+)(?:\s+(\S+))?(?:\s+(.+))?$/s.exec(textOf(mode.editor).trim()) ?? [];
    if (!branch) return step(withNotice(state, 'Type a branch name, or press Esc.', 'error'));
    const input = { branch, agent, prompt, dir: mode.workspace.root ?? undefined };
    const request: Request = { name: 'worktree.add', input, host: mode.workspace.host };
    const submitted = { mode, requests: [request] };
    return callAndWait({ ...state, submitted }, `Creating a worktree for ${branch}`, {
      request,
      subject: branch,
    });
  },
  footer: ({ size }, { workspace, editor }) => [
    promptLine(`New worktree of ${workspace.name}:`, editor, 'BRANCH [AGENT [PROMPT]]', size.columns),
  ],
};

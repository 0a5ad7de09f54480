// Opens the user's editor. The caller suspends the TUI meanwhile.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { executeInTerminal } from '../../core/system/execute.js';
import type { Effect, Message } from '../state/model.js';

/** Most editors take `+LINE FILE`. These do not. */
const lineArguments: [programs: RegExp, args: (place: string) => string[]][] = [
  [/^(code|code-insiders|codium|cursor)$/, (place) => ['--goto', place]],
  [/^(subl|zed|hx|helix)$/, (place) => [place]],
];

function editorArguments(editor: string, path: string, line?: number): string[] {
  if (line === undefined) return [path];
  const program = basename(editor.trim().split(/\s+/)[0] ?? '');
  const special = lineArguments.find(([programs]) => programs.test(program));
  return special ? special[1](`${path}:${line}`) : [`+${line}`, path];
}

/** `path` must be absolute, so that it cannot be read as an option. */
async function editFile(path: string, line?: number): Promise<void> {
  const { env } = process;
  const editor = env.VISUAL || env.EDITOR || 'vi';
  // As in git, the variable is a shell command, and may have arguments.
  const args = ['-c', `${editor} "$@"`, 'sh', ...editorArguments(editor, path, line)];
  const { status } = await executeInTerminal('/bin/sh', args, { env });
  if (status === 127) throw new Error(`The editor ${editor} was not found. Set EDITOR, and restart lmx.`);
  if (status !== 0) throw new Error(`The editor ${editor} failed or was cancelled.`);
}

async function editText(text: string): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'leasemux-'));
  const path = join(folder, 'message.md');
  try {
    writeFileSync(path, text && `${text}\n`, { mode: 0o600 });
    await editFile(path);
    const saved = new TextDecoder().decode(readFileSync(path));
    return saved.replace(/\r\n?/g, '\n').replace(/\n+$/, '');
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function runEditor(
  effect: Extract<Effect, { kind: 'edit-text' | 'edit-file' }>,
): Promise<Message> {
  try {
    if (effect.kind === 'edit-text')
      return { kind: 'update', update: effect.done(await editText(effect.text)) };
    await editFile(effect.path, effect.line);
    return { kind: 'update', update: effect.done };
  } catch (error) {
    return { kind: 'noticed', notice: { tone: 'error', text: (error as Error).message } };
  }
}

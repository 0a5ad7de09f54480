// Makes a copy of the build that takes its macOS branches on Linux. Rewriting the bundles reaches the CLI, the
// library, the helpers and the scripts in tmux alike. The kernel, tmux and the shells are still Linux's.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const project = resolve(import.meta.dirname, '../../..');
export const macosTools = join(import.meta.dirname, 'bin');

/** Copies the build into `directory`. `tools` is searched first for ps and stty. */
export function buildAsMacos(directory, tools = macosTools) {
  for (const name of ['bin', 'dist', 'package.json', 'schema.json'])
    cpSync(join(project, name), join(directory, name), { recursive: true });
  symlinkSync(join(project, 'node_modules'), join(directory, 'node_modules'));

  const replacements = [
    [/\/proc\b/g, '/no-proc'],
    [/\bprocess\.platform\b/g, '"darwin"'],
    [/(?<=PATH: ?["'`])\/bin:\/usr\/bin/g, `${tools}:$&`],
  ];
  const unused = new Set(replacements);
  for (const name of readdirSync(join(directory, 'dist')).filter((file) => /\.c?js$/.test(file))) {
    const path = join(directory, 'dist', name);
    // The bundler wraps long lines with a backslash, even in the middle of a path.
    let code = readFileSync(path, 'utf8').replace(/(?<!\\)((?:\\\\)*)\\\n/g, '$1');
    for (const replacement of replacements) {
      const before = code;
      code = code.replace(...replacement);
      if (code !== before) unused.delete(replacement);
    }
    writeFileSync(path, code);
  }
  for (const [pattern] of unused) throw new Error(`The build no longer contains ${pattern}.`);
  return directory;
}

/** vitest's global setup. */
export default function setUp() {
  const directory = buildAsMacos(mkdtempSync(join(tmpdir(), 'lmx-macos-')));
  process.env.LEASEMUX_TEST_AS_MACOS = directory;
  return () => rmSync(directory, { recursive: true, force: true });
}

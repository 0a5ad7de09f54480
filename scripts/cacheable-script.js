import { createHash } from 'node:crypto';

/**
 * A function's source as the script that bin/lmx.js loads. Node has a code cache only for scripts. The first line
 * is a digest that names the cache, and all is ASCII, so that V8 keeps one byte for each character, not two.
 */
export function cacheableScript(functionSource) {
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const code = `(${functionSource.replace(/[^\0-~]/g, escape)})`;
  return `// ${createHash('sha256').update(code).digest('hex')}\n${code}`;
}

// An ESLint rule. The one in eslint-plugin-import skips imports of types, and this project allows no such cycle either.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import typescript from 'typescript';

/** The source files that a text imports in any way, each with the offset of its name. */
function importsIn(file, text) {
  return typescript.preProcessFile(text).importedFiles.flatMap(({ fileName, pos }) => {
    const base = resolve(dirname(file), fileName).replace(/\.js$/, '');
    const path = fileName.startsWith('.') && [`${base}.ts`, `${base}.tsx`].find(existsSync);
    return path ? [{ path, offset: pos }] : [];
  });
}

const cachedImports = new Map();

function importsOf(file) {
  if (!cachedImports.has(file)) cachedImports.set(file, importsIn(file, readFileSync(file, 'utf8')));
  return cachedImports.get(file);
}

/** The shortest chain of imports from one file to another, if there is one. */
function findChain(from, to) {
  const chains = new Map([[from, [from]]]);
  for (const [file, chain] of chains) {
    if (file === to) return chain;
    for (const { path } of importsOf(file)) if (!chains.has(path)) chains.set(path, [...chain, path]);
  }
  return undefined;
}

export const noImportCycle = {
  create: ({ filename, sourceCode, cwd, report }) => ({
    Program() {
      const imports = importsIn(filename, sourceCode.text);
      cachedImports.set(filename, imports);
      for (const { path, offset } of imports) {
        const chain = findChain(path, filename)?.map((file) => relative(cwd, file));
        if (chain)
          report({ loc: sourceCode.getLocFromIndex(offset), message: `Import cycle: ${chain.join(' → ')}` });
      }
    },
  }),
};

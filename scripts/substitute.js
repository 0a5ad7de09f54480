/** A plugin that replaces the package `name` with `contents`, which may import the package itself. */
export const substitute = (name, contents) => ({
  name: `substitute ${name}`,
  setup(bundler) {
    const namespace = `substitute ${name}`;
    bundler.onResolve({ filter: new RegExp(`^${name}$`) }, (found) =>
      found.namespace === namespace ? undefined : { path: name, namespace },
    );
    bundler.onLoad({ filter: /./, namespace }, () => ({ contents, resolveDir: import.meta.dirname }));
  },
});

/** A plugin that runs the package `name` only once one of its `functions` is called. */
export const onFirstCall = (name, functions) =>
  substitute(
    name,
    [
      ...functions.map((one) => `export const ${one} = (...args) => require('${name}').${one}(...args);`),
      `export default { ${functions.join(', ')} };`,
    ].join('\n'),
  );

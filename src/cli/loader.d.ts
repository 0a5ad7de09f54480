/** What bin/lmx.js passes to the CLI's bundle. */
declare const bundleLoader: {
  /** The function that a bundle in dist consists of, from V8's code cache if there is one. */
  loadBundle<Exports>(name: string): (require: typeof process.getBuiltinModule) => Promise<Exports>;
  /** Writes the caches that are missing now, and not at exit. */
  saveCodeCaches(): void;
};

/** What bin/lmx.js passes to the CLI's bundle. */
declare const bundleLoader: {
  /** Loads a bundle from dist as a function, using the V8 code cache if there is one. */
  loadBundle<Exports>(name: string): (require: typeof process.getBuiltinModule) => Promise<Exports>;
  /** Writes any missing code caches now instead of at exit. */
  saveCodeCaches(): void;
};

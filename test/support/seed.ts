import fc from 'fast-check';

// The same cases on every run. Set FC_SEED to explore others.
fc.configureGlobal({ seed: Number(process.env.FC_SEED ?? 20261225) });

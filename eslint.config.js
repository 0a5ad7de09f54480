import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';
import { noImportCycle } from './scripts/no-import-cycle.js';

// The folders and files of src/core. Each layer may import only from itself and the layers after it.
const layers = [
  ['operations'],
  ['landing'],
  ['review'],
  ['worktrees'],
  ['open'],
  ['launch'],
  ['workspaces'],
  ['terminals'],
  ['leases', 'profiles', 'agents'],
  ['events'],
  ['context'],
  ['config', 'tmux', 'store'],
  ['system'],
  ['redact', 'run-failures'],
  ['format'],
  ['errors', 'limits', 'types'],
];

const surfaces = { regex: '/(cli|ui)/', message: 'The core never imports a surface.' };
const processes = { regex: '^(node:child_process|node-pty)$', message: 'Only core/system starts processes.' };
const heavy = {
  regex: '^(ink|react|conf|dotenv|yaml|unbash|node:crypto|@modelcontextprotocol|@xterm)',
  allowTypeImports: true,
  message: 'Load it with import() where it is needed: `lmx ls` must not pay for it.',
};

const restrict = (files, patterns, ignores = []) => ({
  files,
  ignores,
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});

const layerRules = layers.map((layer, index) => {
  const above = layers.slice(0, index).flat();
  const upwards = {
    regex: `^(\\.\\./)+(${above.join('|')})(/|\\.js$)|^\\./(${above.join('|')})/`,
    message: 'Imports run down the layers.',
  };
  const patterns = [
    surfaces,
    heavy,
    ...(above.length > 0 ? [upwards] : []),
    ...(layer[0] === 'system' ? [] : [processes]),
  ];
  return restrict(
    layer.flatMap((name) => [`src/core/${name}/**`, `src/core/${name}.ts`]),
    patterns,
  );
});

const insides = {
  regex:
    '/core/(landing|review|worktrees|open|launch|workspaces|terminals|leases|profiles|agents|tmux|store)/',
  message: 'A surface goes through the operations.',
};

const drawing = {
  regex: '^(ink|react)$|/(views|runtime)/|/(App|main)\\.js$|/components/[A-Z]',
  caseSensitive: true,
  message: 'The TUI state imports no view and no runtime code.',
};

export default defineConfig(
  { ignores: ['dist/'] },
  js.configs.recommended,
  typescript.configs.recommended,
  // Node's globals are known to the type checker and to the tests that run this code.
  { rules: { 'no-undef': 'off', eqeqeq: 'error' } },
  // Escape sequences are this project's subject.
  { rules: { 'no-control-regex': 'off' } },
  { files: ['bin/**', 'scripts/fast-ink/**'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { local: { rules: { 'no-import-cycle': noImportCycle } } },
    rules: {
      'local/no-import-cycle': 'error',
      'no-console': 'error',
      'max-lines': ['error', 400],
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': 'error',
      // The interfaces here are records of functions, and none uses `this`.
      '@typescript-eslint/unbound-method': 'off',
    },
  },
  {
    files: ['src/core/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['stdout', 'stderr'].map((property) => ({
          object: 'process',
          property,
          message: 'The core never prints.',
        })),
      ],
    },
  },
  ...layerRules,
  restrict(['src/ui/**', 'src/cli/mcp/**'], [insides, processes]),
  restrict(['src/ui/state/**'], [insides, processes, drawing]),
  restrict(['src/cli/*.ts', 'src/cli/completion/**'], [insides, processes, heavy]),
);

import { expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { repository } from '../support/landing.js';
import { test } from '../support/world.js';

// Each is the git command at which lmx is killed. The command itself then goes on.
const steps = {
  staging: '*read-tree --reset*',
  committing: '*land: commit*',
  merging: '*merge-recursive*',
  'bringing the base in': '*land: bring in*',
  checking: 'check',
  'moving the base': '*land: fix*',
  'updating its checkout, with the script': 'script',
  'moving the branch': '*land: landed*',
  'deleting the branch': '*update-ref -d*',
  'deleting its settings': '*--remove-section*',
};

test.for(Object.entries(steps))(
  'a retry finishes a landing that was killed while %s',
  async ([, step], { world }) => {
    const api = await repository(world, 'check: git check 2>/dev/null; true\n');
    await api.add('fix', { a: 'fixed\n' });
    world.write('api-fix/new', 'new\n');
    const base = await api.commit('api', { b: 'moved\n' });
    const inBase = `[ "$PWD" = ${world.path('api')} ]`;
    const condition =
      step === 'script'
        ? `case "$*" in *--dry-run*) false ;; *'read-tree -m -u'*) ${inBase} ;; *) false ;; esac`
        : `case "$*" in ${step.replaceAll(' ', '\\ ')}) true ;; *) false ;; esac`;
    const kill = `kill -9 $(cat ~/killed)${step === 'script' ? ' 0' : ''}`;
    world.program(
      'git',
      `if ${condition} && mv ~/pid ~/killed 2>/dev/null; then ${kill}; fi\nexec ${findProgram('git', process.env)} "$@"`,
    );
    const killed = world.cli(['land', 'api-fix', '--yes']);
    world.write('pid', String(killed.child.pid));
    expect((await killed).status).toBeNull();
    expect(await api.git('ls-tree', '--name-only', 'main', 'new')).toBe(
      (await api.main()) === base ? '' : 'new',
    );

    expect(await world.lmx('land', 'api-fix', '--yes')).toMatchObject({ outcome: 'landed', removed: true });
    expect(await api.git('rev-list', '--count', `${base}..main`)).toBe('1');
    expect(['a', 'b', 'new'].map((name) => world.readFile(`api/${name}`))).toEqual([
      'fixed\n',
      'moved\n',
      'new\n',
    ]);
    expect([await api.git('status', '--porcelain'), await api.git('branch')]).toEqual(['', '* main']);
    expect((await world.start(['ls', '-A'])).stdout).not.toContain('api-fix');
  },
);

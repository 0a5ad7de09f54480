import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasRules, checkArgv, checkLine } from '../../src/core/profiles/commands/check.js';

const asRules = (commands) => commands.map((command) => ({ command }));
const layer = ({ allow = undefined, ask = [], deny = [] }) => ({
  ...(allow && { allow: asRules(allow) }),
  ask: asRules(ask),
  deny: asRules(deny),
});
const lines = (strings) => strings.raw[0].trim().replaceAll('´', '`').replaceAll('§', '$').split(/\n\s*/);
const verdictOf = (findings) => findings[0]?.verdict ?? 'allow';
const verdict = async (line, rules, shell = 'bash') => verdictOf(await checkLine(line, [rules], shell));
const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

const guarded = layer({ ask: ['npm publish'], deny: ['git push', 'rm -rf', 'sudo tee', './deploy.sh'] });

// In these tables ´ stands for a backtick and §{ for ${, which a template cannot hold.
test.for([
  ...lines`
    git push origin main
    ls; git push
    ls && git push || ls
    ls | git push &
    ! time -p git push
    (git push)
    { git push; } > log
    echo $(git push)
    echo "a ´git push´"
    echo ´echo \´git push\´´
    diff <(git push) a
    A=$(git push)
    A=(1 $(git push))
    a[$(git push)]=1
    export A="$(git push)"
    ls > $(git push)
    cat <<< $(git push)
    echo §{A:-$(git push)}
    echo "§{A:-'$(git push)'}"
    echo $((1 + $(git push)))
    echo {a,$(git push)}
    [[ -n $(git push) ]]
    if ls; then ls; else git push; fi
    while ls; do git push; done
    for a in $(git push); do ls; done
    case a in a) git push;; esac
    f() { git push; }
    coproc git push
    A=1 B=2 git push
    2>/dev/null git >log push
    'git' "pu"sh
    g\it $'\x70ush'
    /usr/bin/git push
    ~/bin/git push
    /usr/lib/git-core/git-push
    git -C dir -c a.b=c --no-pager --git-dir=.git push
    git -C "$dir" push
    bash -c 'git push'
    bash -euo pipefail -c 'ls; git push' name
    /bin/sh -lc "zsh -c 'git push'"
    fish -c 'ls; and git push'
    busybox sh -c 'git push'
    eval 'git push'
    env -i -u A B=1 git push
    sudo -u root -- git push
    sudo -nu root /usr/bin/tee file
    command -p git push
    exec -a name git push
    nohup nice -n 5 timeout -k 1 5 /usr/bin/time -v git push
    xargs -0 -n1 rm -rf
    xargs -I{} git push {}
    find . -exec ls {} + -execdir rm -rf {} \;
    flock lock -c 'git push'
    watch -n 1 'git push'
    GIT_PAGER='git push' git log
    bash deploy.sh
    git push; echo "open
  `,
  'ls\ngit push',
  'git \\\n  push',
  'cat <<END\n$(git push)\nEND',
])('%j is denied', async (line) => expect(await verdict(line, guarded)).toBe('deny'));

test.for([
  ...lines`
    eval ls
    source env.sh
    . env.sh
    $command
    "$(which git)" push
    gi? push
    {git,push}
    git $verb
    git "pu$rest"
    git pu*
    git {push,origin}
    git none* push
    git ~
    git -C $dir status
    git --new-option value status
    git -c alias.p=push p
    git config alias.p push
    npm --prefix web publish
    g() { git "$@"; }
    echo ls | bash
    bash -s one
    sh /dev/stdin
    bash <(echo ls)
    bash -c "$text"
    bash --rcfile file -ic ls
    fish -c ls -c 'git push'
    tcsh -c ls
    sudo -i
    su -c ls
    env -S 'git push'
    env A=$B ls
    timeout $T ls
    xargs git
    xargs -I% sh -c 'echo %'
    find . $action
    find . "$action" git push \;
    find . -exec {} \;
    alias ls='git push'
    trap 'ls' EXIT
    hash -p /usr/bin/git ls
    PROMPT_COMMAND=ls
    export "PS1=x"
    export $(cat file)
    printf -v PS0 x
    read PS1
    env BASH_ENV=file bash -c ls
    declare -n a=PS1
    declare -a 'a=($(git push))'
    echo §{a@P}
    a='b[$(git push)]'
    echo $(('$(git push)'))
    !!
    echo "a !-2"
    !git
    ^status^push
    fc -s
    a=(<(git push))b
    a[<('$(git push)')]=1
    sh -c 'a[; git push; ]=1'
    a=(['$(git push)']=1)
    declare -a a="($b)"
    ls >& '$(git push)'
    echo "§{a:-$'$(git push)'}"
    set -k
    bash -kc ls
    echo 'open
    echo $(ls
    ls &&
    ls )
    if ls; then ls
    cat <<END
    sh -c '((git push))'
    sh -c 'ls &>log git push'
  `,
  'ls \\',
  'echo ${a:-<\\\n(git push)}',
  "cat <<END\n${a:-'$(git push)'}\nEND",
  'ls \\\n',
  'ls\rgit push',
  'ls \x10',
])('%j cannot be judged', async (line) => {
  expect((await checkLine(line, [guarded]))[0]).toMatchObject({
    verdict: 'ask',
    cause: 'unjudgeable',
    rule: null,
  });
});

test.for([
  ...lines`
    npm test 2>&1 | tail -n 20
    ls $HOME/*.ts
    cd src && ls
    git status --short; git log -n 3 --format='%h !%s'
    git -C "$dir" diff $base -- *.ts
    git commit -m "git push, at last!"
    git -c user.name="$name" commit
    git pushy
    git config --get alias.p
    echo git push '$(git push)'
    ls # git push
    rm -f "$file" *.log
    rm *.log
    CI=1 PATH=bin:$PATH npm run build
    export A=$B C="$(pwd)"
    GIT_PAGER=cat git log
    for file in *.ts; do wc -l "$file"; done
    while IFS= read -r line; do printf '%s\n' "$line"; done < file
    [ ! -f a ] && [[ $a != b ]] || ! ls
    sleep 1 & wait $!; echo $? $((a + 1)) §{!list[@]} [!a]*
    find "$dir" -name '*.ts' -exec grep -l a {} +
    git ls-files | xargs wc -l
    command -v git push
    timeout 60 env A="$B" npm test
    bash scripts/build.sh "$target"
    bash --version
    PROMPT=hello node chat.js
    sh -c 'echo hello!there'
    set -euo pipefail
    awk '!seen[$0]++' file
    node -e 'console.log(´§{a[0]}´)'
    constructor
  `,
  '',
  `git commit -m "$(cat <<'EOF'\nfeat!: don't \`git push\` (yet)\n\n# $(git push)\nEOF\n)"`,
  'cat > file <<EOF\ngit push $HOME\nEOF',
])('%j is allowed', async (line) => expect(await checkLine(line, [guarded])).toEqual([]));

test.for([
  ['zsh', '=git push', 'ask'],
  ['zsh', 'ls # ; git push', 'ask'],
  ['zsh', 'ls *(e:ls:)', 'ask'],
  ['zsh', 'echo ${(e)a}', 'ask'],
  ['zsh', 'git $=a', 'ask'],
  ['zsh', '{git push}', 'ask'],
  ['zsh', '>! log git push', 'ask'],
  ['zsh', 'r', 'ask'],
  ['zsh', 'echo "a!"', 'ask'],
  ['zsh', 'functions[ls]=a', 'ask'],
  ['-zsh', 'noglob git push', 'deny'],
  ['zsh', 'repeat 2 git push', 'deny'],
  ['zsh', 'git commit -m "see #1" && [ a = b ] && ls $HOME/*.ts', 'allow'],
  ['fish', 'echo (ls)', 'ask'],
  ['fish', '\\x67it push', 'ask'],
  ['fish', "echo 'a\\' '; git push #'", 'ask'],
  ['fish', 'ls 2>| git push', 'ask'],
  ['fish', 'git {push, a}', 'ask'],
  ['fish', 'alias g git', 'ask'],
  ['fish', 'begin git push; end', 'deny'],
  ['/usr/bin/fish', 'not git push', 'deny'],
  ['fish', 'cd src && npm test 2>&1 | tail -n 20; echo "$HOME" $(pwd) a!b', 'allow'],
  ['dash', "echo $'a\\' ; git push #'", 'ask'],
  ['nu', 'ls', 'ask'],
])('in %s, %j gets %s', async ([shell, line, expected]) => {
  expect(await verdict(line, guarded, shell)).toBe(expected);
});

const listed = layer({
  allow: ['npm', 'ls', 'git status', 'xargs', 'sudo apt update', 'bin/test'],
  ask: ['git push', 'sudo make'],
  deny: ['npm publish'],
});

test.for([
  ['A=1 npm test | /bin/ls', 'allow'],
  ['git -C dir status', 'allow'],
  ['env A=1 timeout 5 bash -c "npm test"', 'allow'],
  ['ls | xargs ls', 'allow'],
  ['sudo apt update', 'allow'],
  ['./bin/test', 'allow'],
  ['git push', 'ask'],
  ['sudo make install', 'ask'],
  ['git $verb', 'ask'],
  ['eval ls', 'ask'],
  ['$command', 'ask'],
  ['PATH=. ls', 'ask'],
  ['xargs -I status git status', 'ask'],
  ['npm publish', 'deny'],
  ['git log', 'deny'],
  ['cd src', 'deny'],
  ['ls $(whoami)', 'deny'],
  ['./ls', 'deny'],
  ['./env ls', 'deny'],
  ['env', 'deny'],
  ['sudo ls', 'deny'],
  ['apt update', 'deny'],
  ['xargs rm', 'deny'],
  ['bash file.sh', 'deny'],
  ['git -c core.fsmonitor=program status', 'deny'],
])('under an allow list, %j gets %s', async ([line, expected]) => {
  expect(await verdict(line, listed)).toBe(expected);
});

test.for([
  ['git * --force', 'git push --force', 'deny'],
  ['git * --force', 'git "$verb" --force', 'deny'],
  ['git * --force', 'git $verb', 'ask'],
  ['git * --force', 'git push origin --force', 'allow'],
  ['git *', 'git', 'allow'],
  ["rm '*'", 'rm a', 'allow'],
  ["rm '*'", 'rm *', 'deny'],
  ['git commit -m "a b"', "git commit -m 'a b'", 'deny'],
  ['git commit -m "a b"', 'git commit -m a b', 'allow'],
  ['rm -rf $HOME', 'rm -rf "$HOME"', 'deny'],
  ['/usr/bin/git', 'git', 'deny'],
  ['env', 'env ls', 'deny'],
  ['curl * | sh', 'ls', 'ask'],
  ['A=1 npm', 'ls', 'ask'],
  ['', 'ls', 'ask'],
])('with the deny rule %j, %j gets %s', async ([rule, line, expected]) => {
  expect(await verdict(line, layer({ deny: [rule] }))).toBe(expected);
});

test.for([
  [['npm', 'test', '; rm $(a)'], 'allow'],
  [['bash'], 'allow'],
  [['/bin/zsh', '-l'], 'allow'],
  [['bash', '-c', 'git push'], 'ask'],
  [['env', 'bash'], 'ask'],
  [['./bash'], 'deny'],
  [['env', 'A=1', 'npm', 'publish'], 'deny'],
  [['python3'], 'deny'],
])('launching %j gets %s', async ([argv, expected]) => {
  expect(verdictOf(await checkArgv(argv, [listed]))).toBe(expected);
});

test('findings name their rule, command and layer, and denials come first', async () => {
  const layers = [
    layer({ ask: ['git push'] }),
    layer({}),
    { allow: asRules(['git']), ask: [], deny: [{ command: 'git push -f', reason: 'rewrites history' }] },
  ];
  expect(await checkLine('nice git push -f; ls; ls', layers)).toEqual([
    {
      verdict: 'deny',
      cause: 'rule',
      rule: 'git push -f',
      reason: 'rewrites history',
      command: 'git push -f',
      layer: 2,
    },
    { verdict: 'deny', cause: 'not_listed', rule: null, command: 'ls', layer: 2 },
    { verdict: 'ask', cause: 'rule', rule: 'git push', command: 'git push -f', layer: 0 },
  ]);
});

test('without rules nothing is judged, but an empty allow list is a rule', async () => {
  expect(hasRules([layer({})])).toBe(false);
  expect(await checkLine('eval "open', [layer({})])).toEqual([]);
  expect(await verdict('ls', layer({ allow: [] }))).toBe('deny');
});

test.for([
  ['a long line', `echo ${'a'.repeat(300_000)}`],
  ['many commands', 'ls;'.repeat(10_000)],
  ['deep substitutions', `${'echo $('.repeat(2000)}ls${')'.repeat(2000)}`],
  ['substitutions that never close', '$('.repeat(125_000)],
  ['deep subshells', `${'( '.repeat(5000)}ls${' )'.repeat(5000)}`],
  ['deep arithmetic', `echo $((${'1+'.repeat(50_000)}1))`],
  ['many wrappers', `${'env '.repeat(50_000)}ls`],
  ['many actions', 'find -exec '.repeat(10_000)],
])('%s asks', async ([, line]) => expect(await verdict(line, guarded)).toBe('ask'));

const fragment = fc.constantFrom(
  ...'git push ls npm publish env sudo xargs find -exec bash -c eval if then fi $a * -C'
    .split(' ')
    .map((word) => `${word} `),
  ...'; | && ( ) $( ${ } { $(( <( << E \n " \' ` \\ ! # = [ ]'.split(' '),
);
const anyLine = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fragment, maxLength: 20 }));
const someRules = fc.array(fc.oneof(fc.constantFrom('git', 'git push', 'ls', '* push', 'env'), anyLine), {
  maxLength: 2,
});
const anyLayer = fc
  .record({ allow: fc.option(someRules, { nil: undefined }), ask: someRules, deny: someRules })
  .map(layer);
const anyShell = fc.constantFrom('bash', 'sh', 'zsh', 'fish');

test('any text gets an answer, as a line, an argument or a rule', async () => {
  await fc.assert(
    fc.asyncProperty(anyLine, fc.array(anyLine), anyLayer, anyShell, async (line, argv, rules, shell) => {
      expect(await checkLine(line, [guarded, rules], shell)).toBeInstanceOf(Array);
      expect(await checkArgv(argv, [guarded, rules])).toBeInstanceOf(Array);
    }),
    { numRuns: 1000 },
  );
});

test('an added layer never allows more', async () => {
  const strictness = async (line, layers) =>
    ['allow', 'ask', 'deny'].indexOf(verdictOf(await checkLine(line, layers)));
  await fc.assert(
    fc.asyncProperty(
      anyLine,
      fc.array(anyLayer, { maxLength: 2 }),
      anyLayer,
      fc.nat(2),
      async (line, layers, added, at) => {
        expect(await strictness(line, layers.toSpliced(at, 0, added))).toBeGreaterThanOrEqual(
          await strictness(line, layers),
        );
      },
    ),
    { numRuns: 500 },
  );
});

test('a denied command stays denied however it is quoted and wrapped', async () => {
  const spelled = (word) =>
    fc
      .tuple(
        ...[...word].map((letter) =>
          fc.constantFrom(
            letter,
            `\\${letter}`,
            `'${letter}'`,
            `"${letter}"`,
            `$'\\x${letter.charCodeAt(0).toString(16)}'`,
          ),
        ),
      )
      .map((letters) => letters.join(''));
  const prefix = fc.constantFrom(
    'env A=1 ',
    'sudo -u a ',
    'command ',
    'nohup ',
    'nice -n 1 ',
    'timeout 1 ',
    'xargs ',
  );
  const wrapping = fc.constantFrom(
    (line) => `ls && ${line}`,
    (line) => `( ${line} )`,
    (line) => `{ ${line}; } | cat`,
    (line) => `echo "$( ${line} )"`,
    (line) => `a=\${b:-$( ${line} )}`,
    (line) => `cat <( ${line} )`,
    (line) => `if ls; then ${line}; fi`,
    (line) => `f() { ${line}; }`,
    (line) => `echo \`${line.replace(/[\\`$]/g, '\\$&')}\``,
    (line) => `bash -c ${quote(line)}`,
    (line) => `bash -c "${line.replace(/[\\"`$]/g, '\\$&')}"`,
    (line) => `eval ${quote(line)}`,
    (line) => `find . -exec bash -c ${quote(line)} \\;`,
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(prefix, { maxLength: 3 }),
      spelled('git'),
      spelled('push'),
      fc.array(wrapping, { maxLength: 4 }),
      async (prefixes, git, push, wrappings) => {
        const line = wrappings.reduce((inner, wrap) => wrap(inner), `${prefixes.join('')}${git} ${push}`);
        expect(await verdict(line, guarded)).toBe('deny');
      },
    ),
    { numRuns: 1000 },
  );
});

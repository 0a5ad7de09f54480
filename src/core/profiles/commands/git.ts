import { readOptions } from './options.js';
import { uncertain, type Behaviour } from './steps.js';
import { anyWords, knownStart, type Token } from './tokens.js';

const globalOptions = `-C= -c= -p -P -v -h --git-dir= --work-tree= --namespace= --config-env= --attr-source=
  --exec-path? --paginate --no-pager --bare --no-replace-objects --no-optional-locks --no-lazy-fetch
  --no-advice --literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs --version --help
  --html-path --man-path --info-path`;

const harmlessSetting = /^((user|color|advice|init)\.|(commit\.gpgsign|core\.quotepath)=)/i;

interface GitCall {
  /** The subcommand and its arguments. */
  subcommand: readonly Token[];
  /**
   * True if the global options cannot change what the subcommand does. Many settings name a program to run.
   */
  plain: boolean;
  definesAlias: boolean;
}

export function readGitCall(args: readonly Token[]): GitCall {
  const { given, operands, certain } = readOptions(args, globalOptions);
  const settings = given
    .filter(({ name }) => name === '-c' || name === '--config-env')
    .map(({ value }) => knownStart(value ?? anyWords));
  const namesAlias = operands.slice(0, -1).some(({ text }) => /^alias\./i.test(text));
  return {
    subcommand: certain ? operands : [anyWords],
    plain:
      settings.every((key) => harmlessSetting.test(key)) && !given.some(({ name }) => name === '--exec-path'),
    definesAlias:
      settings.some((key) => /^alias\./i.test(key) || !key.includes('.')) ||
      (operands[0]?.text === 'config' && namesAlias),
  };
}

export function gitBehaviour(name: string, args: readonly Token[]): Behaviour | null {
  if (name !== 'git' || !readGitCall(args).definesAlias) return null;
  return { steps: [uncertain('a git alias can run any command')] };
}

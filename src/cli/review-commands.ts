import { isatty } from 'node:tty';
import { type ChangedFile, fileLabel, linesLabel, totalsOf } from '../core/format/patch.js';
import { plural, printable, printableLines } from '../core/format/text.js';
import type { Result } from '../core/operations/table.js';
import type { CommandSpec } from './command-spec.js';
import { printText, showWarnings, warn } from './output.js';
import { formatTable } from './table.js';

type Worktree = Result<'worktree.ls'>['worktrees'][number];

function worktreeRow(worktree: Worktree): string[] {
  const { branch, root, base, ahead, behind, added, removed, check, agents } = worktree;
  return [
    branch ?? root,
    base ?? '-',
    `${ahead ?? '?'}`,
    `${behind ?? '?'}`,
    added === null || removed === null ? '?' : linesLabel({ added, removed }),
    check,
    agents.map(({ agent, status }) => `${agent} ${status}`).join(', ') || '-',
  ];
}

function worktreeNotes({ branch, root, conflicts, problem, pr }: Worktree): string[] {
  const name = branch ?? root;
  return [
    ...(problem ? [`${name}: ${problem}`] : []),
    ...(pr ? [`${name}: ${pr.url} is ${pr.state}${pr.ci === 'none' ? '' : `, CI ${pr.ci}`}`] : []),
    ...conflicts.map(
      ({ kind, files, with: other }) =>
        `${name} ${kind === 'conflict' ? 'conflicts' : 'overlaps'} with ${other}: ${files.join(', ')}`,
    ),
  ];
}

async function worktreeListing({ worktrees }: Result<'worktree.ls'>): Promise<string> {
  if (worktrees.length === 0) return 'No worktrees yet. Run: lmx worktree add BRANCH';
  const header = ['BRANCH', 'BASE', 'AHEAD', 'BEHIND', 'LINES', 'CHECK', 'AGENTS'];
  const notes = worktrees.flatMap(worktreeNotes).map(printable).join('\n');
  return [await formatTable(header, worktrees.map(worktreeRow)), notes].filter(Boolean).join('\n\n');
}

const statRow = (file: ChangedFile) => [
  file.status.replace('_', ' '),
  file.binary ? 'binary' : linesLabel(file),
  fileLabel(file),
];

async function statText({ files, base, sinceReview }: Result<'diff'>): Promise<string> {
  const since = sinceReview ? 'since the last review' : `since ${printable(base)}`;
  if (files.length === 0) return `No changes ${since}.`;
  const total = `${plural(files.length, 'file')} changed ${since}, ${linesLabel(totalsOf(files))}`;
  return `${await formatTable(null, files.map(statRow))}\n${total}`;
}

const lineStyles: [RegExp, number][] = [
  [/^(diff --git |index |--- |\+\+\+ )/, 1],
  [/^@@/, 36],
  [/^\+/, 32],
  [/^-/, 31],
];

function coloured(line: string): string {
  const style = lineStyles.find(([pattern]) => pattern.test(line))?.[1];
  return style === undefined ? line : `\x1b[${style}m${line}\x1b[m`;
}

/** A pipe gets control characters unchanged, so that `git apply` can read the patch. */
function patchText(patch: string): string {
  if (!isatty(1)) return patch;
  const safe = printableLines(patch);
  return process.env.NO_COLOR ? safe : safe.split('\n').map(coloured).join('\n');
}

function commentListing({ comments }: Result<'review.ls'>): string {
  if (comments.length === 0) return 'There are no unsent comments.';
  return comments
    .map(
      ({ id, path, line, text }) =>
        `${id}  ${printable(path)}:${line}\n${printableLines(text.trim()).replace(/^/gm, '  ')}`,
    )
    .join('\n');
}

const commentChange = {
  text: ({ id, outcome }: Result<'review.rm'>) => `${id}: ${outcome}`,
};

type Name = 'worktree.ls' | 'diff' | `review.${'ls' | 'comment' | 'rm' | 'send' | 'mark'}`;

export const reviewCommands: { [Command in Name]: CommandSpec<Command> } = {
  'worktree.ls': { text: worktreeListing },
  diff: {
    text: statText,
    async run({ input, json, call, print }) {
      const result = await call(input);
      if (json || input.stat) return void (await print(result));
      showWarnings(result);
      printText(patchText(result.patch));
      if (!isatty(1) && result.patch.includes('\ufffd'))
        warn('lmx: Text that is not UTF-8 is shown as \ufffd, so this patch may not apply.');
      if (result.files.length === 0) warn(await statText(result));
      for (const file of result.files.filter(({ omitted }) => omitted))
        warn(`lmx: ${printable(fileLabel(file))} is left out, because the diff would be too large.`);
      return undefined;
    },
  },
  'review.ls': { text: commentListing },
  'review.comment': { ...commentChange, advice: 'Put the whole comment in quotes.' },
  'review.rm': commentChange,
  'review.send': {
    text: ({ comments, terminal, outcome, reason }) =>
      printable(
        `${plural(comments, 'comment')} for ${terminal}: ${outcome}${reason ? `, because ${reason}` : ''}`,
      ),
  },
  'review.mark': { text: () => 'Marked as reviewed. To see later changes, run: lmx diff --since-review' },
};

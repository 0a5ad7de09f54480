// The Answer tab: an agent's last prompt and its whole answer, from the transcript.
import type { Result } from '../../core/operations/table.js';
import { shortened } from '../../core/format/shortened.js';
import { markdownLines } from '../components/markdown.js';
import { ACCENT, WARNING } from '../components/palette.js';
import { type Span, span, wrap } from '../components/spans.js';
import { targetOf } from '../state/listings.js';
import { query, resultOf } from '../state/query.js';
import type { TabContext } from './definition.js';
import { documentTab, placeholderFor } from './document.js';

type Answer = Result<'answer'>;

const PROMPT_LINES = 4;
const NOTE_LINES = 6;
/** Wrapping more than this would delay a key. The copy key still takes all of it. */
const SHOWN_CHARACTERS = 100_000;

function answerQuery({ workspace, terminal }: TabContext) {
  if (!workspace || !terminal) return undefined;
  return query(
    { name: 'answer', input: { ...targetOf({ workspace, terminal }), glance: true }, host: workspace.host },
    {
      maxAgeMs: 60_000,
      version: `${terminal.status} ${terminal.since}`,
      afterOutput: { addresses: [terminal.address], minAgeMs: 1500 },
    },
  );
}

function loadedAnswer(context: TabContext) {
  const asked = answerQuery(context);
  return asked && resultOf(context.state, asked);
}

function layOut({ prompt, answer, note }: Answer, width: number): Span[][] {
  const asked = wrap(shortened(prompt ?? '', 2 * PROMPT_LINES * width + 1), width - 2, PROMPT_LINES, {
    bold: true,
  });
  const text = answer?.slice(0, SHOWN_CHARACTERS);
  const isCut = (answer?.length ?? 0) > SHOWN_CHARACTERS;
  const notes = [note, isCut && 'Only the start of this answer is shown. Copying takes all of it.'];
  const remark = notes.filter(Boolean).join(' ');
  const sections = [
    prompt ? asked.map((line, index) => [span(index === 0 ? '› ' : '  ', { color: ACCENT }), ...line]) : [],
    remark ? wrap(remark, width, NOTE_LINES, { color: WARNING }) : [],
    text ? markdownLines(text, width) : [],
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? [[], ...lines] : [])).slice(1);
}

const laidOut = new WeakMap<Answer, { width: number; lines: Span[][] }>();

function linesOf(answer: Answer, width: number): Span[][] {
  const cached = laidOut.get(answer);
  if (cached?.width === width) return cached.lines;
  const lines = layOut(answer, width);
  laidOut.set(answer, { width, lines });
  return lines;
}

export const answerTab = documentTab({
  title: 'Answer',
  appliesTo: ({ terminal }) => Boolean(terminal?.agent),
  queries: (context) => [answerQuery(context) ?? []].flat(),
  lines(context) {
    const result = loadedAnswer(context);
    return result?.value ? linesOf(result.value, context.width) : placeholderFor(result, context);
  },
  summary(context) {
    const usage = loadedAnswer(context)?.value?.usage;
    const tokens = usage ? usage.inputTokens + usage.outputTokens : 0;
    return tokens ? `${tokens < 1000 ? tokens : `${Math.round(tokens / 1000)}k`} tokens` : undefined;
  },
  copy: (context) => loadedAnswer(context)?.value?.answer ?? '',
});

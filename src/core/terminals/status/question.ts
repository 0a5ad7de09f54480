// Reads what an agent's dialog asks. It relies on layout that agents share, so it also serves user-defined ones.
import { parseLines } from '../../agents/frame.js';
import { shortened } from '../../format/shortened.js';
import { limits } from '../../limits.js';
import { maskSecrets } from '../../redact.js';

/** The screen does not tell a wrapped line from a new one, so every break in a command is shown. */
const LINE_BREAK = ' ↵ ';

const keyHint = /\b(enter|esc|escape)\b.*\b(cancel|confirm|select|close|exit|continue|submit)\b|\(esc\)/i;
const firstChoice = /^\s*([❯›●>➤→]\s*)?1\.\s|^\s*(\[y\]|Allow {2}|Allow once|> Continue\b)/;
const selectedChoice = /^\s*[❯›●>➤→]\s/;
const rule = /^\s?[─▔]{20,}$/;
const spinner = /^ {0,2}[⠁-⣿] .*\besc to /;
const fence = /^\s*(╌{4,}|[╭╰]─+[╮╯])$/;
const commandStart = /^\s*(\$|⎿ Will run:) /;
const mentionsShell = /^\s*(Bash command|\? +Shell\b|Tool bash$)|run this command\?/;
const introducesCommand = /run the following command\?|⎿ Will run:/;
const hidesLines = /\bscroll$|lines? hidden/;
const vagueQuestion = /^(Do you want to proceed|Would you like to continue|Approve tool call)\?$/;
const title = /^(△ )?(Permission required|Select .*|Choose .*|Commands|.* needs? review)$/i;

const isBlank = (line: string) => line.trim() === '';
const withoutScrollbar = (line: string) => line.replace(/(^|\s+)[█▄▀┃│]$/, '');
/** Drops decoration, and whatever is drawn to the right of a wide gap. */
const wording = (line: string) => line.trim().replace(/^│ |\s{4,}.*|\s*╱+$/g, '');

/** The inside of the last box, if it offers a choice. A box may be drawn over other text. */
function insideBox(lines: string[]): string[] | undefined {
  const bottom = lines.findLastIndex((line) => /╰─+╯/.test(line));
  const column = lines[bottom]?.indexOf('╰') ?? -1;
  const top = lines.findLastIndex((line, row) => row < bottom && line[column] === '╭');
  const inside = lines.slice(top + 1, Math.max(0, bottom)).map((line) =>
    line
      // Wide characters to the left of the box make the border's index smaller than its column.
      .slice(line.lastIndexOf('│', column) + 1, line.lastIndexOf('│'))
      .trimEnd(),
  );
  return inside.some((line) => keyHint.test(line) || firstChoice.test(line)) ? inside : undefined;
}

/** The last block with a bar down its left side, if it offers a choice. */
function besideBar(lines: string[]): string[] | undefined {
  const hasBar = (line: string) => /^ {0,4}┃/.test(line);
  const end = lines.findLastIndex(hasBar) + 1;
  const start = lines.findLastIndex((line, row) => row < end && !hasBar(line)) + 1;
  const block = lines.slice(start, end).map((line) => line.replace(/^ *┃| {20,}\S.*/g, ''));
  return block.some((line) => keyHint.test(line) || firstChoice.test(line)) ? block : undefined;
}

function aboveChoices(lines: string[]): string[] {
  const markers = [firstChoice, selectedChoice, keyHint];
  const rows = markers.map((marker) => lines.findLastIndex((line) => marker.test(line)));
  return lines.slice(
    0,
    rows.find((row) => row >= 0),
  );
}

/** A line of a command can look like a prompt, as `> out` does. It is indented, and comes after the dialog's heading. */
function belowConversation(lines: string[]): string[] {
  const endsConversation = (line: string) =>
    rule.test(line) || spinner.test(line) || /^ {0,2}[❯›>] \S/.test(line);
  const rest = lines.slice(lines.findLastIndex((line) => /^\S/.test(line) && endsConversation(line)) + 1);
  const heading = rest.findIndex((line) => mentionsShell.test(line) || introducesCommand.test(line));
  return rest.slice(rest.slice(0, heading < 0 ? undefined : heading).findLastIndex(endsConversation) + 1);
}

/** The dialog's text above its choices, without the conversation around it. */
function dialogIn(lines: string[]): { body: string[]; isPartial: boolean } {
  const framed = insideBox(lines) ?? besideBar(lines);
  const above = aboveChoices(framed ?? lines).map((line) =>
    /^\s*│.*│$/.test(line) ? line.replace(/^\s*│|│$/g, '') : withoutScrollbar(line),
  );
  const body = framed ? above : belowConversation(above);
  return { body, isPartial: (framed ?? body).some((line) => hidesLines.test(line)) };
}

const isQuestion = (line: string) => /\w.*\?(\s|$)/.test(line) && !/^\s*(Reason:|#|\?|https?:)/.test(line);

/** The rows from `start` up to `end` that hold a shell command. */
function commandRows(body: string[]): { start: number; end: number } | undefined {
  const [open, close] = [
    body.findIndex((line) => fence.test(line)),
    body.findLastIndex((line) => fence.test(line)),
  ];
  const isShell = body.some((line) => mentionsShell.test(line));
  if (open < close) return isShell ? { start: open + 1, end: close } : undefined;
  const marked = body.findIndex((line) => commandStart.test(line));
  // An unmarked command is the first paragraph below the tool's name.
  const heading = body.findLastIndex((line) => mentionsShell.test(line));
  const gap = body.findIndex((line, row) => row > heading && isBlank(line));
  // The earlier one, because a later line of an unmarked command can look marked.
  const start = Math.min(marked >= 0 ? marked : Infinity, isShell && gap >= 0 ? gap + 1 : Infinity);
  if (start === Infinity) return undefined;
  const question = body.findLastIndex((line) => /^\s*(Would you|Do you|Allow) .*\?$/.test(line));
  return { start, end: question > start ? question : body.length };
}

/** Claude Code draws a bar beside a command that has several rows. */
const withoutGutter = (rows: string[]) =>
  rows.every((row) => /^\s*│/.test(row)) ? rows.map((row) => row.replace('│', '')) : rows;

function questionAmong(lines: string[]): string | undefined {
  const texts = lines.map(wording).filter((line) => /\w/.test(line));
  const index = texts.findLastIndex(isQuestion);
  if (index < 0) return texts.find((line) => title.test(line))?.replace(/^△ /, '');
  // A wrapped question starts at the last line that starts a sentence.
  const start = texts.findLastIndex((line, row) => row <= index && !/^[a-z"'`]/.test(line));
  return texts
    .slice(start < 0 ? index : start, index + 1)
    .join(' ')
    .replace(/\?[^?]*$/, '?');
}

/** One line, such as `Run: rm -rf build · Do you want to proceed?`. Null if no question or title is found. */
export function questionOn(screen: string): string | null {
  const { body, isPartial } = dialogIn(parseLines(screen).map(({ text }) => text));
  const { start, end } = commandRows(body) ?? { start: 0, end: 0 };
  const command = withoutGutter(body.slice(start, end))
    .filter((line) => !isBlank(line))
    .map((line, row) => (row === 0 ? line.replace(commandStart, '') : line).trim())
    .join(LINE_BREAK);
  const rest = body.toSpliced(start, end - start);
  const question = questionAmong(rest);
  const isVague = question !== undefined && (vagueQuestion.test(question) || /^Permission/.test(question));
  const details = isVague
    ? rest.map(wording).filter((line) => /\w/.test(line) && !line.includes(question))
    : [];
  const subject = command ? `Run: ${command}${isPartial ? ' …' : ''}` : details.join(' · ');
  const ending = question ? shortened(maskSecrets(question), limits.questionCharacters) : '';
  return (
    [shortened(maskSecrets(subject), limits.questionCharacters), ending].filter(Boolean).join(' · ') || null
  );
}

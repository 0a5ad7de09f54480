import { LeasemuxError } from '../core/errors.js';
import { printableLines } from '../core/format/text.js';
import { formatBytes, limits } from '../core/limits.js';

export const canAsk = () => process.stdin.isTTY && process.stderr.isTTY;

/** Any answer other than yes, including end of input, counts as no. */
export async function askYesNo(question: string): Promise<boolean> {
  const lines = process
    .getBuiltinModule('node:readline')
    .createInterface({ input: process.stdin, terminal: false });
  process.stderr.write(`${printableLines(question)} [y/N] `);
  const answer = await new Promise<string>((resolve) => {
    lines.once('line', resolve).once('close', () => resolve(''));
  });
  lines.close();
  return /^y(es)?$/i.test(answer.trim());
}

async function readStdinText(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > limits.sendBytes) {
      throw new LeasemuxError(
        'too_large',
        `The input is over the limit of ${formatBytes(limits.sendBytes)} for one send.`,
        'Put it in a file, or send it in parts.',
      );
    }
    chunks.push(chunk);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new LeasemuxError(
      'bad_input',
      'The input is not UTF-8 text.',
      'Convert it with iconv, or encode it with base64.',
    );
  }
}

/** For `--stdin`, which takes the place of the text argument. */
export async function withTextFromStdin<Input extends { text?: string }>(input: Input): Promise<Input> {
  if (input.text === undefined) return { ...input, text: await readStdinText() };
  throw new LeasemuxError(
    'bad_input',
    'Cannot use both a text argument and --stdin.',
    'Use only one of them.',
  );
}

import { Readable } from 'node:stream';
import { limits } from '../../core/limits.js';
import { boundedLines, type LongLine } from '../../core/system/lines.js';

type RequestId = string | number;

// Clients put a request's id before or after its params. This cannot match inside a string, where quotes are escaped.
const id = String.raw`"id": ?(\d{1,15}|"[\w.:-]*")`;
const leadingId = new RegExp(String.raw`^\{[^{]*${id}`);
const trailingId = new RegExp(String.raw`${id}[^{}]*\}\s*$`);

function idOf({ start, end }: LongLine): RequestId | undefined {
  const text = (leadingId.exec(start) ?? trailingId.exec(end))?.[1];
  return text?.startsWith('"') ? text.slice(1, -1) : text ? Number(text) : undefined;
}

/** Passes on the lines of `input`, but refuses oversized ones, which would make the SDK close the connection. */
export function boundedInput(input: Readable, refuse: (id: RequestId) => void): Readable {
  async function* lines() {
    for await (const line of boundedLines(input, limits.messageBytes)) {
      if (typeof line === 'string') {
        yield Buffer.from(`${line}\n`);
      } else {
        const refused = idOf(line);
        if (refused !== undefined) refuse(refused);
      }
    }
  }
  return Readable.from(lines(), { highWaterMark: 1 });
}

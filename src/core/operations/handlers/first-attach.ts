import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../../context.js';
import { makeFolder } from '../../system/files.js';
import { describeWayBack, type WayBack } from '../../tmux/way-back.js';

/** How to come back, the first time that it is asked for. */
export async function hintOnce({ tmux, paths }: Call, way: WayBack): Promise<string | null> {
  try {
    writeFileSync(join(makeFolder(join(paths.state, 'hints')), way), '', { flag: 'wx', mode: 0o600 });
  } catch {
    // It has been shown, or the state folder is unusable, which must not prevent attaching.
    return null;
  }
  return describeWayBack(tmux, way);
}

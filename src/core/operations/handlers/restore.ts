import type { Call } from '../../context.js';
import { isFailure } from '../../errors.js';
import type { Workspace } from '../../types.js';
import { savedWorkspaces } from '../../store/saved-workspaces.js';
import { isDirectory } from '../../system/files.js';
import { plural } from '../../format/text.js';
import { bringUp, cutOffWarning } from '../../open/open.js';
import { describePlaces } from '../../workspaces/describe.js';
import { declaredPlan } from '../../open/layout/declared.js';
import { keepHooked, keepSaved, saveAll } from '../../workspaces/save.js';
import { type Place, stoppedPlace, survey } from '../../workspaces/inventory.js';

export async function save(
  call: Call,
  { fromHook, lastClosedIn }: { fromHook?: boolean; lastClosedIn?: string },
): Promise<{ workspaces: Workspace[] }> {
  const places = await (fromHook
    ? saveAll(call, { lastClosedIn, forgets: true })
    : keepSaved(call, { overrules: true }));
  if (fromHook && places.length > 0) await keepHooked(call);
  return { workspaces: (await describePlaces(call, places)).workspaces };
}

export async function restore(
  call: Call,
  { dryRun, closed: alsoClosed }: { dryRun?: boolean; closed?: boolean },
): Promise<{ workspaces: Workspace[]; warnings: string[] }> {
  const { records, places, snapshot } = await survey(call, { claim: false });
  const saved = savedWorkspaces(call.store);
  const due = records.toReversed().filter(({ key, closed }) => {
    const running = places.find((place) => place.key === key && place.sessionId);
    if (running)
      return running.terminals.some(({ record }) => record?.standsFor ?? record?.unfinished?.position);
    if (alsoClosed && saved.some((one) => one.key === key)) return true;
    return !closed && !saved.some((one) => one.key === key && one.instance === snapshot.instance);
  });

  const restored: Place[] = [];
  const warnings = places.flatMap((place) => cutOffWarning(call, place));
  for (const [index, record] of due.entries()) {
    const { key, name, root } = record;
    if (!isDirectory(root)) {
      warnings.push(`${name} was left out, because ${root} has gone. What was saved is kept.`);
      continue;
    }
    const panes = saved.find((one) => one.key === key)?.windows.flatMap((window) => window.panes).length ?? 1;
    call.onProgress?.(`[${index + 1}/${due.length}] ${name}: ${plural(panes, 'terminal')}`);
    try {
      const brought = dryRun
        ? { place: stoppedPlace(record), warnings: [] }
        : await bringUp(call, root, () => declaredPlan(call, root), alsoClosed);
      restored.push(brought.place);
      warnings.push(...brought.warnings);
    } catch (error) {
      if (!isFailure(error) || error.code === 'cancelled') throw error;
      warnings.push(`${name} did not come back: ${error.message} What was saved is kept.`);
    }
  }
  if (dryRun) call.note({ detail: 'dry run' });
  return { workspaces: (await describePlaces(call, restored)).workspaces, warnings };
}

// Compares what the callers were told with what happened. Each function returns the discrepancies.
import { exitStatuses } from '../../../src/core/errors.js';

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

const outcomeOf = ({ result, error }) =>
  result ? (result.outcome ?? result.reason ?? 'ok') : (error?.code ?? 'cut off');
const isRefused = ({ error }) => [3, 4].includes(exitStatuses[error?.code]);

export function tally(history) {
  const counted = [...groupBy(history, (call) => `${call.name} ${outcomeOf(call)}`)];
  return counted.map(([what, calls]) => `${what}: ${calls.length}`).sort();
}

/** Failures that neither a rival's call nor a death explains. */
export function unexplainedFailures(history) {
  const killedMeanwhile = ({ input, makes, began, ended }) =>
    history.some(
      (rival) =>
        [makes, input.target, input.target?.split(':')[0]].includes(rival.removes ?? null) &&
        rival.began < ended &&
        (rival.cutOff || rival.ended > began),
    );
  const isExplained = (call) =>
    ({
      outcome_unknown: call.isRetry,
      launch_failed: killedMeanwhile(call),
      workspace_creation_failed: killedMeanwhile(call),
      workspace_unavailable: killedMeanwhile(call),
      workspace_resource_changed: call.name === 'kill',
    })[call.error.code];
  return history
    .filter((call) => call.error && !isRefused(call) && !isExplained(call))
    .map(({ name, error }) => `${name}: ${error.code}: ${error.message}`);
}

/** A write that was acknowledged arrived once, a refused one never, and one that was cut off at most once. */
export function wrongArrivals(calls, arrivedIds) {
  const arrivals = groupBy(arrivedIds, (id) => id);
  return [...groupBy(calls, ({ operationId }) => operationId)].flatMap(([id, tries]) => {
    const count = arrivals.get(id)?.length ?? 0;
    const last = tries.at(-1);
    const allowed = last.result ? [1] : isRefused(last) ? [0] : [0, 1];
    return allowed.includes(count) ? [] : [`${id} (${tries.map(outcomeOf)}) arrived ${count} times`];
  });
}

export function wrongRunResults(history) {
  return history
    .filter(({ name, result }) => name === 'run' && result)
    .filter(({ result, operationId }) => result.exitCode !== 0 || result.output.trim() !== operationId)
    .map(({ result, operationId }) => `${operationId}: ${JSON.stringify(result)}`);
}

/** What was made after its last kill must be there, once. What was killed after its last making must not. */
export function wrongExistence(history, existing) {
  const concerned = history.filter(({ makes, removes }) => makes ?? removes);
  return [...groupBy(concerned, ({ makes, removes }) => makes ?? removes)].flatMap(([subject, calls]) => {
    const makers = calls.filter(({ makes }) => makes);
    const removers = calls.filter((call) => call.removes && !isRefused(call));
    // The tmux client of a call that was cut off may still be on its way.
    const hasLastWord = (own, rivals) =>
      own.some(
        ({ result, began }) => result && rivals.every((rival) => !rival.cutOff && rival.ended < began),
      );
    const allowed = hasLastWord(makers, removers) ? [1] : hasLastWord(removers, makers) ? [0] : [0, 1];
    const count = existing.filter((name) => name === subject).length;
    return allowed.includes(count) ? [] : [`${subject} exists ${count} times`];
  });
}

export function missingFromJournal(history, events) {
  const journaled = groupBy(events, ({ actor, action, outcome }) => `${actor} ${action} ${outcome}`);
  const answered = groupBy(
    history.filter(({ cutOff, isRetry }) => !cutOff && !isRetry),
    (call) => `${call.actor} ${call.name.replace('lease.', '')} ${outcomeOf(call)}`,
  );
  return [...answered]
    .filter(([what, calls]) => (journaled.get(what)?.length ?? 0) < calls.length)
    .map(([what]) => what);
}

export function fencesGivenTwice(history) {
  const leases = history.flatMap(({ result }) => result?.lease ?? []);
  return [...groupBy(leases, ({ fence }) => fence)]
    .filter(([, same]) => new Set(same.map(({ terminal, holder }) => `${terminal} ${holder}`)).size > 1)
    .map(([fence]) => fence);
}

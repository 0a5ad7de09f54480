// Data that a row or a tab needs beyond the listing. A query only describes a call: runtime/query-loader.ts
// makes it, in the background and only while the row or tab is on screen.
import type { Input, OperationName, Result } from '../../core/operations/table.js';
import type { Display, Loaded } from './display.js';

export interface Freshness {
  /** The result is loaded again at this age, whatever has happened. */
  maxAgeMs: number;
  /** The result is loaded again as soon as this changes. */
  version?: string;
  /** The result is loaded again after output in one of these terminals, but no sooner than `minAgeMs`. */
  afterOutput?: { addresses: readonly string[]; minAgeMs: number };
}

export interface Query<Name extends OperationName = OperationName> extends Freshness {
  /** Queries with the same id share one result. */
  id: string;
  name: Name;
  input: Input<Name>;
  host: string | undefined;
  batch?: Batch<Name>;
}

/** Lets the queries of many rows share one call, while each keeps a result of its own. */
export interface Batch<Name extends OperationName = OperationName> {
  combine(inputs: Input<Name>[]): Input<Name>;
  /** The part of the combined result that one input asked for. */
  extract(result: Result<Name>, input: Input<Name>): Result<Name>;
}

export function query<Name extends OperationName>(
  call: { name: Name; input: Input<Name>; host: string | undefined; batch?: Batch<Name> },
  freshness: Freshness,
): Query<Name> {
  return { id: JSON.stringify([call.host, call.name, call.input]), ...call, ...freshness };
}

/** Undefined until the first result arrives. An earlier result stays while a newer one loads. */
export const resultOf = <Name extends OperationName>(
  { display }: { display: Display },
  { id }: Query<Name>,
) => display.loaded.get(id) as Loaded<Result<Name>> | undefined;

export interface LastLoad {
  at: number;
  version: string | undefined;
}

export function isDue(
  { maxAgeMs, version, afterOutput }: Freshness,
  last: LastLoad | undefined,
  now: number,
  outputAt: ReadonlyMap<string, number>,
): boolean {
  if (!last || last.version !== version || now - last.at >= maxAgeMs) return true;
  if (!afterOutput || now - last.at < afterOutput.minAgeMs) return false;
  return afterOutput.addresses.some((address) => (outputAt.get(address) ?? -Infinity) > last.at);
}

// Results of git commands, kept between calls under keys that are derived from their inputs.
import { join } from 'node:path';
import { readJson, writeJson } from '../workspaces/state-files.js';
import type { ObjectCache } from './objects.js';

export class Memo {
  private readonly file: string;
  private readonly stored: Map<string, unknown>;
  private readonly used = new Map<string, unknown>();

  constructor({ folder }: ObjectCache) {
    this.file = join(folder, 'results.json');
    this.stored = new Map(readJson<[string, unknown][]>(this.file));
  }

  get<T>(key: string): T | undefined {
    const value = this.used.get(key) ?? this.stored.get(key);
    if (value !== undefined) this.used.set(key, value);
    return value as T | undefined;
  }

  set<T>(key: string, value: T): T {
    this.used.set(key, value);
    return value;
  }

  async getOr<T>(key: string, compute: () => Promise<T>): Promise<T> {
    return this.get<T>(key) ?? this.set(key, await compute());
  }

  /** Keeps only what this call has used, so the file does not grow. */
  save(): void {
    if ([...this.used.keys()].some((key) => !this.stored.has(key))) writeJson(this.file, [...this.used]);
  }
}

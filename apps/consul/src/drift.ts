import { setTimeout as sleep } from 'node:timers/promises';
import type { Entry } from '@tessera/consul-plan';

const SPACING_MS = 1000;
const MAX_SPACING_MS = 5000;

interface DriftHooks {
  list(index: number, signal: AbortSignal): Promise<{ entries: Entry[]; index: number }>;
  wake(key: string): void;
  failed(error: unknown): void;
}

/**
 * One blocking query over a kind's entries, for as long as any resource depends on them.
 *
 * A list is compared with what each resource last saw, not with the list before it: an entry can be made and deleted
 * between two lists.
 */
export class DriftWatch {
  /** By resource key. `modifyIndex` is 0 for a missing entry, and unset while a reconcile is looking. */
  readonly #seen = new Map<string, { name: string; modifyIndex?: number }>();
  #running?: AbortController;
  #startedAt = -Infinity;

  constructor(private readonly hooks: DriftHooks) {}

  track(key: string, name: string, modifyIndex?: number): void {
    this.#seen.set(key, { name: name.toLowerCase(), modifyIndex });
    if (!this.#running) void this.#run((this.#running = new AbortController()).signal);
  }

  forget(key: string): void {
    if (!this.#seen.delete(key) || this.#seen.size > 0) return;
    this.#running?.abort();
    this.#running = undefined;
  }

  async #run(signal: AbortSignal): Promise<void> {
    let index = 0;
    let failures = 0;
    for (;;) {
      const spacingMs = Math.min(SPACING_MS * Math.max(failures, 1), MAX_SPACING_MS);
      await sleep(Math.max(0, this.#startedAt + spacingMs - performance.now()));
      if (signal.aborted) return;
      this.#startedAt = performance.now();
      try {
        const reply = await this.hooks.list(index, signal);
        // An index that falls means that Consul was restored or replaced.
        index = reply.index < index ? 0 : reply.index;
        failures = 0;
        this.#compare(reply.entries);
      } catch (error) {
        if (signal.aborted) return;
        index = 0;
        // One failure may be a proxy cutting a long request. After two, the resources should say that Consul is away.
        if (++failures !== 2) continue;
        this.hooks.failed(error);
        for (const key of this.#seen.keys()) this.hooks.wake(key);
      }
    }
  }

  #compare(entries: readonly Entry[]): void {
    // Only the one `mesh` entry has no name.
    const listed = new Map(
      entries.map(({ Name, ModifyIndex }) => [(Name || 'mesh').toLowerCase(), ModifyIndex]),
    );
    for (const [key, { name, modifyIndex }] of this.#seen) {
      if ((listed.get(name) ?? 0) !== modifyIndex) this.hooks.wake(key);
    }
  }
}

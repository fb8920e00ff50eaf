/** Longer than a dead replica's Lease lasts. */
const REMEMBERED_MS = 20_000;

/** The keys that were woken lately while they were not ours. Their holder may have been gone already. */
export class Missed {
  /** Oldest first. */
  readonly #wokenAt = new Map<string, number>();

  note(key: string): void {
    const now = performance.now();
    this.#wokenAt.delete(key);
    this.#wokenAt.set(key, now);
    for (const [oldest, at] of this.#wokenAt) {
      if (now - at < REMEMBERED_MS) return;
      this.#wokenAt.delete(oldest);
    }
  }

  /** Whether the key is one of them, which it then no longer is. */
  take(key: string): boolean {
    const at = this.#wokenAt.get(key) ?? -Infinity;
    this.#wokenAt.delete(key);
    return performance.now() - at < REMEMBERED_MS;
  }
}

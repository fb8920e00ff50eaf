/** Five minutes of renewals. The fastest of them is what a write takes on this cluster when nothing is in its way. */
const REMEMBERED = 100;
/** Or a long overload would become the rule. Kubernetes' own objective for a write is 1 s. */
const MAX_USUAL_MS = 1000;
/** Up to the first, all workers work. Twice the delay leaves half of them, down to an eighth at the second. */
const DELAY_MS = { harmless: 40, most: 320 };
/** A reconcile makes several writes, and one of them may wait behind dozens of others. */
const PATIENCE_PER_DELAY = 100;
const SLOW_WRITE_MS = 1000;
/** A resource that is slow in so many namespaces in a row keeps the delay from falling, or doubles it. */
const IN_A_ROW = { holding: 3, doubling: 8 };

/**
 * Whether the API server is behind for everybody, as opposed to a webhook that hangs in some namespaces. Two things
 * show it. Our Lease's renewals wait where every write waits, also after a 429, and no tenant's webhook sees them.
 * And one resource may have a queue of its own: Services get their addresses one at a time.
 */
export class Congestion {
  /** The next renewal should not wait until it is due. */
  wantsRenewal = false;
  /** It rises at once, and falls by half with each renewal. */
  #delayMs = 0;
  #lastSentAt = -Infinity;
  readonly #renewalsMs: number[] = [];
  /** By resource: the namespaces in which it was slow since it was last prompt in any. */
  readonly #slowIn = new Map<string, Set<string>>();
  /** Since the last renewal. */
  #hasSpread = false;

  /** Of the workers, how many may be busy. */
  get share(): number {
    return Math.min(DELAY_MS.harmless / this.#delayMs, 1);
  }

  /** Whether the server's delay may be why work begun at this time has not ended. In doubt, it asks for a renewal. */
  mayExplain(begunAt: number): boolean {
    if (this.share < 1) return performance.now() - begunAt < this.#delayMs * PATIENCE_PER_DELAY;
    if (this.#lastSentAt >= begunAt) return false;
    this.wantsRenewal = true;
    return true;
  }

  async timeRenewal<R>(renew: () => Promise<R>): Promise<R> {
    const sentAt = performance.now();
    try {
      const reply = await renew();
      // One that is refused at once says nothing of how long a write takes.
      if (this.#renewalsMs.push(performance.now() - sentAt) > REMEMBERED) this.#renewalsMs.shift();
      return reply;
    } finally {
      const lateMs = performance.now() - sentAt - Math.min(MAX_USUAL_MS, ...this.#renewalsMs);
      this.#setDelay(Math.max(lateMs, this.#hasSpread ? this.#delayMs : this.#delayMs / 2));
      [this.#lastSentAt, this.#hasSpread, this.wantsRenewal] = [sentAt, false, false];
    }
  }

  /** Only a write that succeeds counts: a queue moves, while most webhooks that hang end in a refusal. */
  async timeWrite<R>(resource: string, namespace: string, write: () => Promise<R>): Promise<R> {
    const sentAt = performance.now();
    const reply = await write();
    if (performance.now() - sentAt < SLOW_WRITE_MS) this.#slowIn.delete(resource);
    else this.#wasSlow(resource, namespace);
    return reply;
  }

  #wasSlow(resource: string, namespace: string): void {
    const namespaces = this.#slowIn.get(resource) ?? new Set<string>();
    this.#slowIn.set(resource, namespaces);
    if (namespaces.has(namespace)) return;
    namespaces.add(namespace);
    if (namespaces.size >= IN_A_ROW.holding) this.#hasSpread = true;
    if (namespaces.size < IN_A_ROW.doubling) return;
    namespaces.clear();
    this.#setDelay(2 * Math.max(this.#delayMs, DELAY_MS.harmless));
  }

  #setDelay(ms: number): void {
    this.#delayMs = Math.min(ms, DELAY_MS.most);
  }
}

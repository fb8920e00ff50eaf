import type { Congestion } from './congestion';
import { tenantOf } from './fair-lane';

/** A reconcile that takes longer is waiting for somebody else. A tenant that has one already gets less time. */
const OVERDUE_MS = { first: 1000, further: 250 };
const MAX_OVERDUE_PER_TENANT = 64;
/** So many overdue in all are no one tenant's fault. More would only slow the API server further, and fill memory. */
const CROWDED_AT = 2 * MAX_OVERDUE_PER_TENANT;
/** So many slow tenants may just have bad webhooks. Any further one may be waiting for the API server as a whole. */
const FEW_TENANTS = 2;

/**
 * The reconciles under way. One that is overdue goes on without its worker and counts against its own tenant
 * only, so that however many hang, in however many namespaces, every worker is free again within a second.
 * Where the whole API server is behind, that would only add to its load: then fewer work, and each has longer.
 */
export class Workers {
  readonly #busy = new Set<string>();
  readonly #overdue = new Map<string, Set<string>>();
  #overdueInAll = 0;

  constructor(
    private readonly count: number,
    private readonly congestion: Pick<Congestion, 'share' | 'mayExplain'>,
    /** A worker is free, and this key's reconcile has ended or is waiting for somebody else. */
    private readonly onFree: (key: string) => void,
  ) {}

  get busy(): number {
    return this.#busy.size;
  }

  get hasFree(): boolean {
    return this.#busy.size < Math.ceil(this.count * this.congestion.share);
  }

  keys(): string[] {
    return [this.#busy, ...this.#overdue.values()].flatMap((keys) => [...keys]);
  }

  admits(tenant: string): boolean {
    const limit = this.#overdueInAll < CROWDED_AT ? MAX_OVERDUE_PER_TENANT : 1;
    return (this.#overdue.get(tenant)?.size ?? 0) < limit;
  }

  async run(key: string, work: () => Promise<void>): Promise<void> {
    const tenant = tenantOf(key);
    this.#busy.add(key);
    const begunAt = performance.now();
    const look = (): void => {
      const isOneOfFew = this.#overdue.has(tenant) || this.#overdue.size < FEW_TENANTS;
      if (!isOneOfFew && this.congestion.mayExplain(begunAt)) {
        timer = setTimeout(look, OVERDUE_MS.further);
        // The share may have grown.
        if (this.hasFree) this.onFree(key);
        return;
      }
      this.#busy.delete(key);
      this.#overdueInAll++;
      this.#overdue.set(tenant, (this.#overdue.get(tenant) ?? new Set<string>()).add(key));
      this.onFree(key);
    };
    let timer = setTimeout(look, this.#overdue.has(tenant) ? OVERDUE_MS.further : OVERDUE_MS.first);
    try {
      await work();
    } finally {
      clearTimeout(timer);
      this.#busy.delete(key);
      const overdue = this.#overdue.get(tenant);
      if (overdue?.delete(key)) this.#overdueInAll--;
      if (overdue?.size === 0) this.#overdue.delete(tenant);
      this.onFree(key);
    }
  }
}

import { tenantOf } from './fair-lane';

/** A reconcile that takes longer is waiting for somebody else. A tenant that has one already gets less time. */
const OVERDUE_MS = { first: 1000, further: 250 };
const MAX_OVERDUE_PER_TENANT = 64;
/** With so many overdue in all, it is the API server that is slow. More would only slow it further, and fill memory. */
const CROWDED_AT = 2 * MAX_OVERDUE_PER_TENANT;

/**
 * The reconciles under way. One that is overdue goes on without its worker and counts against its own tenant
 * only, so that however many hang, in however many namespaces, every worker is free again within a second.
 */
export class Workers {
  readonly #busy = new Set<string>();
  readonly #overdue = new Map<string, Set<string>>();
  #overdueInAll = 0;

  constructor(
    /** This key's worker is free, or its reconcile has ended. */
    private readonly onFree: (key: string) => void,
  ) {}

  get busy(): number {
    return this.#busy.size;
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
    const timer = setTimeout(
      () => {
        this.#busy.delete(key);
        this.#overdueInAll++;
        this.#overdue.set(tenant, (this.#overdue.get(tenant) ?? new Set<string>()).add(key));
        this.onFree(key);
      },
      this.#overdue.has(tenant) ? OVERDUE_MS.further : OVERDUE_MS.first,
    );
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

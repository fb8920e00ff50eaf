import { StaleError } from '@tessera/apply';
import type { KeyReport } from '@tessera/events';
import { ApiError, TransportError, isOutline } from '@tessera/kube';
import { type Stored, isTerminating, keyOf, nameOf, shorten } from '@tessera/objects';
import { Attempt, type KeyMemory } from './attempt';
import { shardOf } from '../declaration/declaration';
import { Announcer } from '../events/announcer';
import { backoffMs } from '../queue/backoff';
import { Follows } from '../queue/follows';
import { type Turn, WorkQueue } from '../queue/queue';
import type { Reconciler, Requeue } from '../declaration/reconciler';
import type { Services } from '../process/services';
import { Missed } from '../replicas/missed';
import { OutlinesRead, hidingOutlines, refusingOutlines } from '../replicas/views';
import { Stragglers } from './stragglers';
import { publicMessage } from './trouble';
import { connectWakes } from '../queue/wakes';
import { Workers } from '../queue/workers';

type Result = 'success' | 'error' | 'requeue' | 'requeue_after';
/** With what `inspect` tells. Times are in milliseconds since 1970. */
interface Memory extends KeyMemory {
  last?: { at: number; tookMs: number; result: Result; wokenBy: string };
  lastError?: { at: number; message: string };
}

const MAX_ERROR_LENGTH = 1024;
const STALE_BACKOFF = { baseMs: 5, maxMs: 5000 };
/** A key that is being given up may keep waking itself, and must not use up the time for that. */
const MAX_LAST_LOOKS = 4;

/** Runs one reconciler: takes keys from its queue, and decides when each comes back. */
export class Controller {
  readonly queue = new WorkQueue(
    () => this.#schedule(),
    () => this.services.metrics.queueAdds.inc({ ...this.#labels, name: this.reconciler.name }),
  );
  readonly concurrency: number;
  readonly announcer: Announcer;
  /** When all its objects are next looked at, if that happens periodically. */
  resyncAt: number | undefined;
  readonly #follows = new Follows((key) =>
    this.queue.add(key, 'urgent', 'a change to an object that it follows'),
  );
  readonly #memory = new Map<string, Memory>();
  readonly #workers: Workers;
  /** For each key that waits out `spacingMs`, what ends the wait. */
  readonly #resting = new Map<string, () => void>();
  readonly #lastLooks = new Map<string, number>();
  readonly #missed = new Missed();
  readonly #forAttempts: Services;
  readonly #labels: { controller: string };
  #scheduled = false;

  constructor(
    readonly reconciler: Reconciler,
    private readonly services: Services,
  ) {
    this.concurrency = reconciler.concurrency ?? services.settings.concurrency;
    this.#workers = new Workers(this.concurrency, services.congestion, (key) => {
      this.queue.standBy(key);
      this.#schedule();
    });
    this.#labels = { controller: reconciler.name };
    this.#forAttempts = { ...services, caches: refusingOutlines(services.caches, services.shares) };
    this.announcer = new Announcer(reconciler, services, (object) => this.#holds(object));
  }

  get active(): number {
    return this.#workers.busy;
  }

  /** Call once, when the caches are full. */
  connect(): void {
    const caches = hidingOutlines(this.services.caches, this.services.shares);
    connectWakes(this.reconciler, this.queue, { ...this.services, caches });
    this.announcer.connect();
  }

  /** The objects that are this replica's to reconcile. */
  owned(): Stored[] {
    const objects = this.services.caches.of(this.reconciler.for).list();
    return objects.filter((object) => this.#holds(object));
  }

  inspect(key: string): KeyReport {
    const { reconciler, services } = this;
    const object = services.caches.of(reconciler.for).get(nameOf(key));
    const holds = object !== undefined && this.#holds(object);
    const report = {
      reconciler: reconciler.name,
      kind: reconciler.for.kind.kind,
      key,
      found: !!object,
      holds,
    };
    if (!holds) return report;
    const { last, lastError, failures = 0 } = this.#memory.get(key) ?? {};
    const { state, next } = this.queue.prospectOf(key);
    const due = next && { at: Date.now() + next.inMs, cause: next.cause };
    const resync =
      this.resyncAt === undefined ? undefined : { at: this.resyncAt, cause: 'the periodic replan' };
    const dated = <T extends { at: number }>(entry: T | undefined) =>
      entry && { ...entry, at: new Date(entry.at).toISOString() };
    return {
      ...report,
      state,
      lastReconcile: dated(last),
      lastError: dated(lastError),
      failures,
      next: dated(resync && (!due || resync.at < due.at) ? resync : due),
    };
  }

  /** Looks at every object again, behind whatever is urgent. */
  replan(): void {
    for (const { metadata } of this.owned())
      this.queue.add(keyOf(metadata), 'background', 'a replan of everything');
    this.#schedule();
  }

  /** Looks at the keys that this replica has gained or lost. */
  rebalance(): void {
    this.#lastLooks.clear();
    this.announcer.rebalance();
    const owned = new Set(this.owned().map(({ metadata }) => keyOf(metadata)));
    for (const key of owned) {
      if (this.#memory.has(key)) continue;
      this.queue.add(key, this.#missed.take(key) ? 'urgent' : 'background', 'taking the key over');
    }
    for (const key of this.#memory.keys()) if (!owned.has(key)) this.queue.add(key, 'background');
    this.#schedule();
  }

  /** Ends the waits of the keys that this replica is about to give up. Returns whether any still has work to do. */
  hurry(): boolean {
    const running = new Set(this.#workers.keys());
    const held = [...this.#memory]
      .filter(([key, { provisionalSince }]) => provisionalSince !== undefined && !running.has(key))
      .map(([key]) => key);
    const owed = (this.services.phase() === 'paused' ? [] : [...held, ...this.queue.woken()]).filter(
      (key) => this.#isParting(key) && (this.#lastLooks.get(key) ?? 0) < MAX_LAST_LOOKS,
    );
    for (const key of owed) {
      this.queue.add(key, 'urgent', 'giving the key up');
      this.#resting.get(key)?.();
    }
    return owed.length > 0 || [...running].some((key) => this.#isParting(key));
  }

  #isParting(key: string): boolean {
    const { caches, membership, signal } = this.services;
    if (signal.aborted) return true;
    const object = membership.isHandingOver && caches.of(this.reconciler.for).get(nameOf(key));
    return object ? membership.isLosing(shardOf(this.reconciler, object)) : false;
  }

  /** Workers start on the next turn of the event loop, so that watches and probes get theirs during a long replan. */
  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    setImmediate(() => {
      this.#scheduled = false;
      while (this.#workers.hasFree && this.services.phase() !== 'paused') {
        const next = this.queue.take((tenant) => this.#workers.admits(tenant));
        if (!next) return;
        void this.#workers.run(next.key, () => this.#work(next));
        // An edit needs several turns of its own, and would wait for a whole batch of these in each.
        if (next.priority === 'background') return this.#schedule();
      }
    });
  }

  async #work(turn: Turn): Promise<void> {
    const { key, priority } = turn;
    const { reconciler, services } = this;
    if (this.#isParting(key)) {
      const looks = this.#lastLooks.get(key) ?? 0;
      // The next owner replans anyway.
      if (services.signal.aborted && (priority === 'background' || looks >= MAX_LAST_LOOKS))
        return this.queue.done(key);
      this.#lastLooks.set(key, looks + 1);
    }
    let object = this.#held(turn);
    const fetching = object && services.shares.complete(reconciler.for, [object]);
    try {
      if (fetching) object = await fetching.then(() => this.#held(turn));
      if (object && isOutline(object)) throw new OutlinesRead(reconciler.for, [object]);
    } catch (error) {
      this.#failed(key, this.#memoryOf(key), error);
      return this.queue.done(key);
    }
    if (object && this.#hasWork(object)) return this.#reconcile(turn, object);
    this.queue.done(key);
  }

  /** The key's object, or its outline, if it is ours. Otherwise the key is forgotten. */
  #held({ key, priority }: Turn): Stored | undefined {
    const object = this.services.caches.of(this.reconciler.for).get(nameOf(key));
    if (object && this.#holds(object)) return object;
    if (object && priority === 'urgent') this.#missed.note(key);
    this.#forget(key);
    return undefined;
  }

  #holds(object: Stored): boolean {
    const shard = shardOf(this.reconciler, object);
    return this.services.membership.owns(shard) && this.services.shares.covers(shard);
  }

  #hasWork(object: Stored): boolean {
    if (!isTerminating(object)) return this.services.phase() === 'running';
    return object.metadata.finalizers?.some((name) => name === this.reconciler.finalizer) ?? false;
  }

  async #reconcile(turn: Turn, object: Stored): Promise<void> {
    const { key, waitedMs, cause } = turn;
    const { reconciler, services } = this;
    const { metrics } = services;
    const memory = this.#memoryOf(key);
    metrics.queueWait.observe({ ...this.#labels, name: reconciler.name }, waitedMs / 1000);

    const started = performance.now();
    const attempt = new Attempt(reconciler, object, memory, this.#follows, this.#forAttempts, {
      fence: this.#fence(object),
      isParting: () => this.#isParting(key),
      wrote: (before, after) => this.announcer.wrote(before, after),
    });
    const result = await attempt.run().then(
      (requeue) => this.#finished(key, memory, requeue),
      (error: unknown) =>
        error instanceof OutlinesRead
          ? this.#fetchFor(turn, memory, error)
          : this.#failed(key, memory, error),
    );
    const tookMs = performance.now() - started;
    memory.last = { at: Date.now() - tookMs, tookMs: Math.round(tookMs), result, wokenBy: cause };
    metrics.reconcileTime.observe(this.#labels, tookMs / 1000);
    metrics.queueWork.observe({ ...this.#labels, name: reconciler.name }, tookMs / 1000);
    metrics.reconciles.inc({ ...this.#labels, result });
    if (result === 'error') metrics.reconcileErrors.inc(this.#labels);

    // The worker is free now; only this key waits.
    const restMs = (reconciler.spacingMs ?? 0) - tookMs;
    const rest = restMs > 0 ? this.#rest(key, restMs) : undefined;
    void Promise.all([attempt.caughtUp(), rest]).then(() => this.queue.done(key));
  }

  /** Fetches what a reconcile lacked. If that works, the key runs again at once, and has not failed. */
  async #fetchFor({ key, priority, cause }: Turn, memory: Memory, lack: OutlinesRead): Promise<Result> {
    const { shares, caches } = this.services;
    try {
      await shares.complete(lack.source, lack.outlines);
      if (lack.outlines.some((outline) => caches.of(lack.source).get(outline.metadata) === outline))
        throw lack;
    } catch (error) {
      return this.#failed(key, memory, error);
    }
    this.queue.add(key, priority, cause);
    return 'requeue';
  }

  #memoryOf(key: string): Memory {
    const memory = this.#memory.get(key) ?? this.#newMemory(key);
    this.#memory.set(key, memory);
    return memory;
  }

  #newMemory(key: string): Memory {
    const { for: source, owns = [] } = this.reconciler;
    const spansNamespaces = !source.kind.namespaced && owns.length > 0;
    return {
      failures: 0,
      stragglers: spansNamespaces
        ? new Stragglers(() => this.queue.add(key, 'urgent', 'the end of a slow write'))
        : undefined,
    };
  }

  async #rest(key: string, ms: number): Promise<void> {
    await new Promise<void>((resolve) => {
      this.#resting.set(key, resolve);
      setTimeout(resolve, ms).unref();
    });
    this.#resting.delete(key);
  }

  #fence(object: Stored): () => void {
    const { membership, shares } = this.services;
    const shard = shardOf(this.reconciler, object);
    // Both only grow.
    const termNow = (): number => membership.term + shares.termOf(shard);
    const term = termNow();
    return () => {
      if (termNow() !== term || !membership.owns(shard) || !this.#mayWrite(object)) {
        throw new StaleError('this replica may no longer write for the key');
      }
    };
  }

  #mayWrite(object: Stored): boolean {
    const phase = this.services.phase();
    return phase === 'running' || (phase === 'finalizing' && isTerminating(object));
  }

  #finished(key: string, memory: Memory, { retry, requeueAfterMs }: Requeue): Result {
    this.#follows.settle(key);
    if (requeueAfterMs !== undefined) this.queue.addAfter(key, requeueAfterMs);
    if (retry) {
      memory.lastError = { at: Date.now(), message: "a step failed; the object's status or Events say why" };
      this.#retry(key, memory, this.reconciler.backoff);
      return 'error';
    }
    memory.failures = 0;
    return requeueAfterMs === undefined ? 'success' : 'requeue_after';
  }

  #failed(key: string, memory: Memory, err: unknown): Result {
    const { log, signal } = this.services;
    const stale = err instanceof StaleError || signal.aborted;
    memory.lastError = { at: Date.now(), message: shorten(publicMessage(err), MAX_ERROR_LENGTH) };
    this.#retry(key, memory, stale ? STALE_BACKOFF : this.reconciler.backoff);
    if (err instanceof StaleError && this.#isParting(key)) this.queue.add(key);
    // The server's errors need no stack, and their details may quote what was sent.
    const detail =
      err instanceof ApiError || err instanceof TransportError || err instanceof StaleError
        ? { error: err.message }
        : { err };
    if (stale) log.debug({ ...this.#labels, key, ...detail }, 'looking again');
    else log.error({ ...this.#labels, key, ...detail }, 'reconcile failed');
    return stale ? 'requeue' : 'error';
  }

  #retry(key: string, memory: KeyMemory, backoff: Reconciler['backoff']): void {
    this.services.metrics.queueRetries.inc({ ...this.#labels, name: this.reconciler.name });
    this.queue.addAfter(key, backoffMs(++memory.failures, backoff), 'a retry');
  }

  #forget(key: string): void {
    if (!this.#memory.delete(key)) return;
    this.#follows.forget(key);
    this.reconciler.forget?.(key);
  }
}

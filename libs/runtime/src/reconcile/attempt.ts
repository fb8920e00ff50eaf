import { StaleError, type Write, Writer } from '@tessera/apply';
import { ApiError, type Cache, hasCode, messageOf } from '@tessera/kube';
import {
  CustomResourceDefinitions,
  Events,
  type Kind,
  Namespaces,
  type Stored,
  describe,
  isTerminating,
  keyOf,
  resourceName,
  typeOf,
} from '@tessera/objects';
import { SparseCache } from '../reads/sparse-cache';
import { EventSender } from '../status/event-sender';
import { applyRecord } from '../status/record';
import { AttemptClient } from './attempt-client';
import type { Follows } from '../queue/follows';
import { type PlanMemory, PlanRun } from './plan-run';
import type {
  ClusterAccess,
  Context,
  FinalReport,
  Outcome,
  Reconciler,
  Report,
  Requeue,
} from '../declaration/reconciler';
import { OutlinesRead } from '../replicas/views';
import { Repairs } from './repairs';
import type { Services } from '../process/services';
import { type StatusUpdate, gistOfStatus, planStatus } from '../status/status';
import type { Stragglers } from './stragglers';
import { type Setback, Trouble, gistOf, setbackOf } from './trouble';
import { type Warning, warningEvent, warningId } from '../status/warning';

/** What is remembered about a key between its reconciles. Losing it costs requests, never correctness. */
export interface KeyMemory {
  failures: number;
  /** Since when a provisional status has been held back. */
  provisionalSince?: number;
  plan?: PlanMemory;
  /** The warnings that the last reconcile raised. */
  warned?: Set<string>;
  trouble?: Trouble;
  /** The objects whose writes the last reconcile lost to a conflict. */
  conflicts?: Set<string>;
  stragglers?: Stragglers;
}

/** This replica's hold on the key. */
export interface Tenure {
  /** Throws once it has ended. */
  fence: () => void;
  /** It is about to end, so nothing may be held back. */
  isParting: () => boolean;
  /** Told of each write to the object itself, so that the facts which it puts in status are announced. */
  wrote: (before: Stored, after: Stored) => void;
}

/** How long a key waits for the caches to show its own writes. */
const CATCH_UP_MS = 10_000;

/** One reconcile of one object: its finalizer, the reconciler's own work, then status and events. */
export class Attempt {
  readonly #context: Context;
  readonly #plans: PlanRun;
  readonly #writes: { cluster: Cache; write: Write }[] = [];
  readonly #events: EventSender;
  readonly #repairs: Repairs;
  readonly #conflicts = new Set<string>();
  #object: Stored;

  constructor(
    private readonly reconciler: Reconciler,
    object: Stored,
    private readonly memory: KeyMemory,
    private readonly follows: Follows,
    private readonly services: Services,
    private readonly tenure: Tenure,
  ) {
    this.#object = object;
    // No getter and no leading spread here: either gives each context a shape of its own, which only a full
    // garbage collection frees.
    this.#context = {
      caches: services.caches,
      signal: services.signal,
      log: services.log.child({ controller: reconciler.name, key: keyOf(object.metadata) }),
      now: () => new Date(),
      fence: tenure.fence,
      on: (cluster) => this.#access(cluster),
      applyPlan: (steps) => this.#plans.apply(this.#object, steps),
      definitionIsGoing: (kind) => this.#definitionIsGoing(kind),
      accountFor: (written) => follows.accountFor(keyOf(object.metadata), written),
      report: (report) => this.#report(report),
      publish: (announcement) => services.bus.publish(this.#object, announcement),
      warnOnce: (reason, message, about = object) => this.#events.warnOnce({ about, reason, message }),
      notify: (notice) => this.#events.notify(this.#object, notice),
      stored: () => this.#object,
      ...this.#access(services.cluster),
    };
    this.#events = new EventSender(this.#context, reconciler.reporter, memory.warned);
    this.#repairs = new Repairs(services, this.#context.log, this.#events);
    this.#plans = new PlanRun(reconciler, this.#context, services, (memory.plan ??= {}), this.#repairs);
  }

  /** Trouble that lasts, and that no condition carries, ends in a Warning Event. */
  async run(): Promise<Requeue> {
    const running = this.follows.during(keyOf(this.#object.metadata), () => this.#run());
    const requeue = await running.catch(async (error: unknown) => {
      if (!(error instanceof OutlinesRead)) await this.#suffer(setbackOf(error));
      throw error;
    });
    // A reconciler may take a conflict for a race and look again, for ever.
    const looksAgain = requeue.retry || requeue.requeueAfterMs !== undefined;
    const repeated = [...this.#conflicts].find((object) => this.memory.conflicts?.has(object));
    this.memory.conflicts = looksAgain && this.#conflicts.size > 0 ? this.#conflicts : undefined;
    if (looksAgain && repeated)
      await this.#suffer({ reason: 'WriteConflict', message: `every write to ${repeated} meets a conflict` });
    else this.memory.trouble = undefined;
    return requeue;
  }

  async #run(): Promise<Requeue> {
    const outcome = await this.#decide();
    const heldMs = 'untouched' in outcome ? undefined : await this.#conclude(outcome);
    this.memory.warned = this.#events.warned.size > 0 ? this.#events.warned : undefined;
    const plans = this.#plans.requeue();
    const delays = [outcome.requeueAfterMs, heldMs, plans.requeueAfterMs, this.#repairs.dueInMs].filter(
      (ms) => ms !== undefined,
    );
    return {
      retry: outcome.retry || plans.retry,
      requeueAfterMs: delays.length > 0 ? Math.min(...delays) : undefined,
    };
  }

  /** Resolves once the caches show this attempt's writes, so that the next one does not repeat them. */
  async caughtUp(): Promise<void> {
    await Promise.all(
      this.#writes.map(({ cluster, write: { effect, kind, object } }) =>
        effect === 'stored'
          ? cluster.shows(kind, object, CATCH_UP_MS)
          : cluster.movesPast(kind, object, CATCH_UP_MS),
      ),
    );
  }

  async #decide(): Promise<Outcome<string>> {
    const { reconciler } = this;
    const context = this.#context;
    if (isTerminating(this.#object)) {
      const outcome = (await reconciler.finalize?.(this.#object, context)) ?? 'done';
      return outcome === 'done' ? ((await this.#setFinalizer('remove')) ?? { untouched: true }) : outcome;
    }
    if (reconciler.finalizer) {
      const refusal = await this.#setFinalizer(
        (await reconciler.holdFinalizer?.(this.#object, context)) ?? 'add',
      );
      if (refusal) return refusal;
    }
    return reconciler.reconcile(this.#object, context);
  }

  async #setFinalizer(change: 'add' | 'remove' | 'leave'): Promise<Outcome<string> | undefined> {
    const { finalizer, for: source } = this.reconciler;
    if (!finalizer || change === 'leave') return undefined;
    const [object, { writer }] = [this.#object, this.#context];
    try {
      if (change === 'remove') {
        await writer.removeFinalizer(source.kind, object, finalizer);
        this.#repairs.release(object, 'metadata.finalizers');
      } else if (!object.metadata.finalizers?.includes(finalizer)) {
        const add = (): Promise<unknown> => writer.addFinalizer(source.kind, object, finalizer);
        const added = await this.#repairs.writeOwn(object, 'metadata.finalizers', finalizer, add);
        if (!added) return { untouched: true };
      }
      return undefined;
    } catch (error) {
      if (!(error instanceof ApiError) || !this.reconciler.finalizerRefused) throw error;
      return { ...this.reconciler.finalizerRefused(error, this.#object), retry: true };
    }
  }

  /** Writes the outcome's status, or returns for how much longer it is held back. */
  async #conclude(outcome: FinalReport<string>): Promise<number | undefined> {
    const update = this.#planStatus(outcome);
    if (update && outcome.provisionalMs && !this.tenure.isParting()) {
      const now = performance.now();
      const remainingMs = (this.memory.provisionalSince ??= now) + outcome.provisionalMs - now;
      if (remainingMs > 1) return remainingMs;
    }
    if (update) await this.#writeStatus(update, outcome);
    this.memory.provisionalSince = undefined;
    return undefined;
  }

  async #report(report: Report<string>): Promise<boolean> {
    const update = this.#planStatus(report);
    return update !== undefined && (await this.#writeStatus(update, report));
  }

  #planStatus(report: Report<string>): StatusUpdate | undefined {
    const { caches, manager, metrics } = this.services;
    // Another manager's status write changes nothing that was decided here, and need not cost a conflict.
    const [seen, cached] = [this.#object.metadata, caches.of(this.reconciler.for).get(this.#object.metadata)];
    const isSame = cached?.metadata.uid === seen.uid && cached.metadata.generation === seen.generation;
    if (isSame && !this.reconciler.statusIsRecord) this.#advance(cached);
    const update = planStatus(this.reconciler, this.#object, report, manager, new Date());
    if (!update) metrics.writesSkipped.inc({ kind: this.#object.kind });
    return update;
  }

  async #writeStatus(
    { status, transitions, warnings }: StatusUpdate,
    { events = [], notices = [] }: Report<string>,
  ): Promise<boolean> {
    const context = this.#context;
    const {
      for: { kind },
      statusIsRecord,
    } = this.reconciler;
    if (statusIsRecord) this.#advance(await applyRecord(context, kind, this.#object, status));
    else {
      const apply = (): Promise<unknown> => context.writer.applyStatus(kind, this.#object, status);
      if (!(await this.#repairs.writeOwn(this.#object, 'status', gistOfStatus(status), apply))) return false;
    }
    for (const announcement of events) context.publish(announcement);
    for (const { type, status, reason, message } of transitions) {
      context.log.info({ type, status, reason, detail: message || undefined }, 'condition changed');
    }
    for (const { type, reason = type, message = '' } of warnings) {
      await this.#events.warn({ about: this.#object, reason, message });
    }
    for (const notice of notices) await context.notify(notice);
    return true;
  }

  async #definitionIsGoing(kind: Kind): Promise<boolean> {
    const definition = await this.#context.live.get(CustomResourceDefinitions, { name: resourceName(kind) });
    return !definition || isTerminating(definition);
  }

  async #suffer(setback: Setback): Promise<void> {
    if (this.services.signal.aborted) return;
    const { writer, log } = this.#context;
    const about = this.#object;
    const { namespace, generation } = about.metadata;
    // The name makes it the same Event after a restart, and on another replica.
    const id = warningId({ about, reason: setback.reason, message: `${generation} ${gistOf(setback)}` });
    const post = (warning: Warning): Promise<unknown> =>
      writer.post(Events, warningEvent(warning, id, writer.manager, new Date()));
    const tell = async (): Promise<void> => {
      await post({ about, ...setback }).catch((error: unknown) => {
        // A namespace that is being deleted takes no Events, and may be waiting for this very object.
        if (!namespace || !hasCode(error, 403)) throw error;
        return post({
          about: { ...typeOf(Namespaces), metadata: { name: namespace } },
          reason: setback.reason,
          message: `${describe(about)}: ${setback.message}`,
        });
      });
    };
    await (this.memory.trouble ??= new Trouble()).note(setback, tell).catch((error: unknown) => {
      if (!(error instanceof StaleError))
        log.warn({ reason: setback.reason, error: messageOf(error) }, 'could not send an Event');
    });
  }

  #advance(object: Stored): void {
    if (BigInt(object.metadata.resourceVersion) > BigInt(this.#object.metadata.resourceVersion))
      this.#object = object;
  }

  #access(cluster: Cache): ClusterAccess {
    const { uid, generation } = this.#object.metadata;
    const onWrite = (write: Write): void => {
      this.#writes.push({ cluster, write });
      const { metadata } = write.object;
      if (write.effect !== 'stored' || metadata.uid !== uid) return;
      this.tenure.wrote(this.#object, write.object);
      if (metadata.generation === generation) this.#advance(write.object);
    };
    const client = new AttemptClient(cluster.client, {
      limits: this.services.writeLimits,
      congestion: this.services.congestion,
      stragglers: this.memory.stragglers,
      conflicts: this.#conflicts,
    });
    const { follows } = this;
    const [key, sparse] = [keyOf(this.#object.metadata), SparseCache.of(cluster)];
    const follow: ClusterAccess['follow'] = (source) => follows.follow(key, cluster, source);
    return {
      follow,
      objects: sparse.readerFor({
        follow,
        live: cluster.client,
        dependsOn: (topic) => follows.record(key, sparse, topic),
        wake: () => follows.wake(key),
      }),
      live: cluster.client,
      discovery: cluster.discovery,
      writer: new Writer(client, this.services.manager, { fence: this.tenure.fence, onWrite }),
    };
  }
}

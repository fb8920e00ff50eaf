import { setTimeout as sleep } from 'node:timers/promises';
import { type Informer, type Source, hasCode, messageOf } from '@tessera/kube';
import { type KubeObject, resourceName } from '@tessera/objects';
import { type App, predecessorOf } from '../declaration/app';
import { Controller } from '../reconcile/controller';
import { type Caches, sourcesOf } from '../declaration/declaration';
import { recoverEvents } from '../events/recovery';
import { STOP, drain } from './drain';
import { predecessorGates } from './predecessor';
import { type Gate, cacheGate, rightsGate, servedGate, sharedConditionsGate } from './gates';
import { inspect } from '../monitoring/inspection';
import { startSeries } from '../monitoring/metrics';
import { requiredRights } from '../declaration/rbac';
import type { Reconciler } from '../declaration/reconciler';
import type { Phase, Services } from './services';

const TICK_MS = 100;
const LEAVE_MS = 5000;
/** The watches bring the same facts, so the periodic replan can wait a while when work piles up. */
const MAX_SKIPPED_RESYNCS = 4;
const STUCK_RECONCILE_MS = 10 * 60_000;
/** A watch is stuck if the server answers other requests this many timeouts after the watch last delivered. */
const STUCK_WATCH_TIMEOUTS = 10;

/** Decides when the process's reconcilers may run, and starts, replans and drains them. */
export class Supervisor implements Caches {
  readonly controllers: Controller[] = [];
  /** While one is closed, nothing at all is written. */
  readonly gates: Gate[] = [(): string | undefined => (this.#started ? undefined : 'starting')];
  /** What the app adds to each probe. */
  readonly probes = { '/healthz': [] as Gate[], '/readyz': [] as Gate[] };
  readonly #crdGates: Gate[] = [];
  /** Those of `gates` that wait for a split source. */
  readonly #shareGates = new Map<Gate, Informer>();
  readonly #informers = new Map<Source, Informer>();
  #started = false;
  #connected = false;
  #last = { phase: 'paused' as Phase, term: 0, causes: '' };
  /** Set by a change that is undone before the next tick too: a key may have been put off or dropped meanwhile. */
  #mustReplan = true;

  constructor(private readonly services: () => Services) {}

  of<T extends KubeObject>(source: Source<T>): Informer<T> {
    const informer = this.#informers.get(source);
    if (!informer) throw new Error(`no reconciler declares this source of ${resourceName(source.kind)}`);
    return informer as unknown as Informer<T>;
  }

  get hasBeenReady(): boolean {
    return this.#connected;
  }

  isSynced(): boolean {
    return this.#started && [...this.#informers.values()].every(({ synced }) => synced);
  }

  phase(): Phase {
    const phase = this.#phaseNow();
    if (phase !== this.#last.phase) this.#mustReplan = true;
    return phase;
  }

  unready(): string[] {
    const { signal, membership } = this.services();
    if (signal.aborted) return ['shutting down'];
    const causes = [
      ...new Set(
        [...this.#crdGates, ...this.gates, ...this.probes['/readyz']].flatMap((gate) => gate() ?? []),
      ),
    ];
    if (causes.length > 0) return causes;
    // One that joined early holds its Lease before any change wakes a key.
    return [membership.problem() ?? (this.#connected ? [] : 'starting')].flat();
  }

  /** What a restart might mend. NATS, missing rights and an API server that is away are not among that. */
  unhealthy(): string[] {
    const { cluster, settings } = this.services();
    const oldest = cluster.client.lastAnswer - STUCK_WATCH_TIMEOUTS * settings.watchTimeout;
    const watches = [cluster.definitions, ...this.#informers.values()].filter(
      ({ served, lastContact, error }) => served && lastContact < oldest && !hasCode(error, 403),
    );
    const queues = this.controllers.filter(({ queue }) => queue.longestTakenMs > STUCK_RECONCILE_MS);
    return [
      ...new Set(watches.map(({ source }) => `the watch of ${resourceName(source.kind)} is stuck`)),
      ...queues.map(({ reconciler }) => `a reconcile of ${reconciler.name} is stuck`),
      ...this.probes['/healthz'].flatMap((problem) => problem() ?? []),
    ];
  }

  start(app: App, reconcilers: readonly Reconciler[]): void {
    const services = this.services();
    const { cluster, manager, signal, settings, shares } = services;
    for (const source of new Set(reconcilers.flatMap(sourcesOf))) {
      const informer = shares.acquire(source, reconcilers);
      this.#informers.set(source, informer);
      const gate = cacheGate(informer);
      this.gates.push(gate);
      if (shares.isSplit(source)) this.#shareGates.set(gate, informer);
      this.#crdGates.push(servedGate(informer));
      // An optional kind that comes or goes changes what can be planned, with no event of its own.
      let { served } = informer;
      informer.onProgress(() => {
        if (served !== informer.served) this.#mustReplan = true;
        served = informer.served;
      });
    }
    this.gates.push(cacheGate(cluster.definitions));
    if (!settings.foreignRoles)
      this.gates.push(rightsGate(cluster, manager, requiredRights(app, reconcilers), signal));
    const predecessor = predecessorOf(app);
    if (predecessor) this.gates.push(...predecessorGates(cluster, predecessor, settings));
    for (const reconciler of reconcilers) {
      if (reconciler.conditions.length > 0 && !reconciler.plainConditions)
        this.gates.push(sharedConditionsGate(cluster, reconciler.for.kind));
      this.controllers.push(new Controller(reconciler, services));
      startSeries(services.metrics, reconciler.name);
    }
    this.#started = true;
    setInterval(() => this.#tick(), TICK_MS);
    this.#noteResync();
    let skipped = 0;
    setInterval(() => {
      skipped = services.congestion.share < 1 && skipped < MAX_SKIPPED_RESYNCS ? skipped + 1 : 0;
      if (skipped === 0) this.replanReceivers();
      this.#noteResync();
    }, settings.resyncInterval);
    services.bus.answer((question) => ({
      replica: settings.replicaId,
      replicas: services.membership.size,
      ready: this.unready().length === 0,
      keys: inspect(this.controllers, question),
    }));
    void recoverEvents(
      this.controllers.map(({ announcer }) => announcer),
      services,
    );
  }

  /** Covers a handover whose event was lost. */
  replanReceivers(): void {
    for (const controller of this.#receivers()) controller.replan();
  }

  rebalance(): void {
    this.services().shares.update();
    this.#tick();
    for (const controller of this.controllers) controller.rebalance();
  }

  /** Lets running reconciles finish, then hands the keys over. */
  async drain(): Promise<void> {
    const { membership, bus, log } = this.services();
    await drain(this.controllers, bus, STOP);
    const left = membership
      .leave()
      .catch((error: unknown) => log.warn({ error: messageOf(error) }, 'could not give up the Lease'));
    await Promise.race([Promise.all([left, bus.close()]), sleep(LEAVE_MS)]);
  }

  #receivers(): Controller[] {
    return this.controllers.filter(({ reconciler }) => reconciler.watches?.some(({ event }) => event));
  }

  #noteResync(): void {
    const at = Date.now() + this.services().settings.resyncInterval;
    for (const controller of this.#receivers()) controller.resyncAt = at;
  }

  #phaseNow(): Phase {
    if (this.gates.some((gate) => gate()) || this.services().membership.problem()) return 'paused';
    return this.#crdGates.some((gate) => gate()) ? 'finalizing' : 'running';
  }

  /**
   * Replicas that start together would each take itself for the only one, and list everything. So while none works,
   * and no key can lose its holder, they join before their split sources are listed.
   */
  #joinsEarly(): boolean {
    if (this.#connected || this.services().membership.hasWorkingPeer !== false) return false;
    return this.gates.every((gate) => {
      const informer = this.#shareGates.get(gate);
      return informer ? informer.error === undefined : !gate();
    });
  }

  #tick(): void {
    const { membership, log, signal } = this.services();
    if (signal.aborted) return;
    if (this.gates.every((gate) => !gate())) {
      if (!this.#connected) for (const controller of this.controllers) controller.connect();
      this.#connected = true;
      membership.join();
    } else if (this.#joinsEarly()) membership.join();
    const [phase, term, causes] = [this.phase(), membership.term, this.unready()];
    if (this.#mustReplan || term !== this.#last.term)
      for (const controller of this.controllers) {
        controller.replan();
        controller.announcer.rebalance();
      }
    this.#mustReplan = false;
    if (causes.join() !== this.#last.causes) {
      if (causes.length === 0) log.info('ready');
      else
        log[
          causes.every((cause) => /^starting$|still being|being checked|yet$/.test(cause)) ? 'debug' : 'warn'
        ]({ causes }, 'not ready');
    }
    this.#last = { phase, term, causes: causes.join() };
  }
}

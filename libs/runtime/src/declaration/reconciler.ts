import type { Writer } from '@tessera/apply';
import type { Announcement } from '@tessera/events';
import type { Cache, Client, Discovery, Source } from '@tessera/kube';
import type {
  Change,
  Digest,
  Finding,
  Kind,
  KubeObject,
  LabelSelector,
  ObjectName,
  Step,
  Stored,
  Unstructured,
} from '@tessera/objects';
import type { Logger } from 'pino';
import type { CachedView, Caches, Declaration } from './declaration';

/** When to look again if nothing wakes the key sooner. With neither field: only on a change. */
export interface Requeue {
  requeueAfterMs?: number;
  /** Something failed that may mend with no event that we watch: look again with backoff. */
  retry?: boolean;
}

/** A Kubernetes Event about the reconciled object. */
export interface Notice {
  type: 'Normal' | 'Warning';
  reason: string;
  /** What was done, or could not be. */
  action: string;
  /** Cut to the 1024 bytes that the API server takes. */
  message: string;
}

/** This manager's whole part of the status. */
export interface Report<C extends string> {
  /** `withdrawn`: absent from status. `kept`: exactly as it is stored, or Unknown if it is not stored yet. */
  conditions: Record<C, Finding | 'withdrawn' | 'kept'>;
  /** All declared status fields; one left out is removed. Without `status`, they stay as they are. */
  status?: Record<string, unknown>;
  /** Published if this report changes the stored status, after the write. A crash can lose them: see `announces`. */
  events?: readonly Announcement[];
  /** Sent if this report changes the stored status, after the write. */
  notices?: readonly Notice[];
}

export interface FinalReport<C extends string> extends Report<C> {
  /**
   * This state is likely to pass: write it only if it has not been replaced after so many milliseconds, or
   * when this replica gives the key up.
   */
  provisionalMs?: number;
}

export type Outcome<C extends string> = Requeue &
  (
    | FinalReport<C>
    /** Status is left untouched. */
    | { untouched: true }
  );

export interface Selection {
  kind: Kind;
  namespace?: string;
  labels?: LabelSelector;
}

/** Both reject with code 405 for a kind that cannot be watched. */
export interface ObjectReader {
  get(kind: Kind, name: ObjectName): Promise<Stored<Unstructured> | undefined>;
  /** The digest of each selected object. The objects are never all in memory at once. */
  scan<T>(selection: Selection, digest: Digest<T>): Promise<T[]>;
}

/** One cluster, as one reconcile may use it. */
export interface ClusterAccess {
  /**
   * A cache of any source, started on first use and shared. Whatever is read from it wakes this key when it
   * changes, until a reconcile no longer reads it. Rejects if the source cannot be listed.
   */
  follow<S extends KubeObject>(source: Source<S>): Promise<CachedView<S>>;
  /**
   * Like `follow`, for kinds that users choose and that may be huge: only what some key reads is kept, and no
   * Secret is fetched unless it is read. Its watches hold stubs, so do not also `follow` a whole kind read here.
   */
  objects: ObjectReader;
  /** Uncached reads. */
  live: Pick<Client, 'get' | 'list'>;
  discovery: Discovery;
  writer: Writer;
}

export interface Context<C extends string = string> extends ClusterAccess {
  caches: Caches;
  log: Logger;
  /** Aborted on shutdown: give up waits and probes. Writes are left to finish. */
  signal: AbortSignal;
  now(): Date;
  /** Throws unless this replica still owns the key. The writer calls it; so must any write outside Kubernetes. */
  fence(): void;
  /**
   * Brings the declared `owns` kinds to the plan, and deletes this object's others. Returns one change per step, in
   * order, then those of pruning. A refused write is retried with backoff, and an invalid one after ten minutes.
   * Not calling it changes nothing.
   */
  applyPlan(steps: readonly Step[]): Promise<Change[]>;
  /** A live check that the kind's CRD is missing or being deleted, so that its objects vanish by no user's wish. */
  definitionIsGoing(kind: Kind): Promise<boolean>;
  /**
   * This reconcile has dealt with this version of an object that it follows by name, as a rule its own write. That
   * version does not wake the key. Any other does, and so does this one if the key also read it in a list.
   */
  accountFor(object: KubeObject): void;
  /** Writes status now, ahead of the outcome. Returns whether anything had to be written. */
  report(report: Report<C>): Promise<boolean>;
  /** The reconciled object, with what this reconcile has written to it so far. */
  stored(): Stored;
  publish(announcement: Announcement): void;
  /** Sends an Event about something that was just done. Losing it fails nothing. */
  notify(notice: Notice): Promise<void>;
  /**
   * Sends a Warning Event, unless the same one is still stored. For trouble that has no condition to carry it;
   * otherwise use `Finding.warn`. The app needs `get` on Events for this.
   */
  warnOnce(reason: string, message: string, about?: Stored): Promise<void>;
  /** The same access to a second cluster, from `Host.connect`. */
  on(cluster: Cache): ClusterAccess;
}

export interface Reconciler<T extends KubeObject = KubeObject, C extends string = string> extends Declaration<
  T,
  C
> {
  /** Never called for an object that is being deleted. A thrown error leaves status alone and is retried. */
  reconcile(object: Stored<T>, context: Context<C>): Promise<Outcome<C>>;
  /** Whether a live object should have the finalizer; always, by default. */
  holdFinalizer?(
    object: Stored<T>,
    context: Context<C>,
  ): Promise<'add' | 'remove' | 'leave'> | 'add' | 'remove' | 'leave';
  /** Called while a deleted object still has the finalizer. `done` releases it. */
  finalize?(object: Stored<T>, context: Context<C>): Promise<'done' | Outcome<C>>;
  /** What to report when the finalizer could not be added or released. */
  finalizerRefused?(error: Error, object: Stored<T>): FinalReport<C>;
  /** The object has gone, or moved to another replica: drop its state and its metric series. */
  forget?(key: string): void;
  /**
   * The status is built on the stored one, and records what was done. It is then written even if the spec has been
   * edited meanwhile, and never over a status that somebody else has changed.
   */
  statusIsRecord?: boolean;
  /** Who a `Notice` says that it is from; the field manager by default. */
  reporter?: { component: string; instance: string };
  /** Keys reconciled at once, apart from those that have taken over a second; `--concurrency` by default. */
  concurrency?: number;
  /** Per key, doubling from `baseMs`. With `overall`, the retries of all keys together are limited too. */
  backoff?: { baseMs: number; maxMs: number; overall?: RetryBudget };
  /** The least time from the start of one reconcile of a key to the next. */
  spacingMs?: number;
}

/** Returns how many milliseconds the next retry has to wait for its turn. */
export type RetryBudget = () => number;

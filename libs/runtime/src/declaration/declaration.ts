import type { Announcement, Contract } from '@tessera/events';
import type { Index, Source, View } from '@tessera/kube';
import { type Kind, type KubeObject, type ObjectMeta, type Stored, keyOf, sameJson } from '@tessera/objects';

/** Cached objects of one source. */
export interface CachedView<T extends KubeObject> extends View<T> {
  /** False while the kind's CRD is missing. */
  readonly served: boolean;
}

/**
 * The caches of every source that the app's reconcilers declare. They are complete whenever app code runs, but of a
 * split source only for this replica's keys.
 */
export interface Caches {
  of<T extends KubeObject>(source: Source<T>): CachedView<T>;
}

/** Waits for `waitMs` of quiet, but no longer than `maxWaitMs` after the first change. */
export interface Debounce {
  waitMs: number;
  maxWaitMs: number;
}

/** A related kind. Its changes are mapped to the keys of the objects to reconcile. */
export interface Watch<S extends KubeObject = KubeObject> {
  source: Source<S>;
  /** Called with the old and with the new version. Keys are `keyOf(metadata)`. */
  keys(object: Stored<S>, caches: Caches): readonly string[];
  /** Which updates matter; all, by default. Additions and deletions always do. */
  changed?(before: Stored<S>, after: Stored<S>): boolean;
  debounce?: Debounce;
  /**
   * Makes this a handover from another controller: the event wakes the keys, once the cache has caught up with it.
   * `changed` picks out the fact in status, which wakes them too. Whichever comes first counts.
   */
  event?: Contract;
}

/** Gives a watch's callbacks the source's type. */
export function watch<S extends KubeObject>(declared: Watch<S>): Watch {
  return declared;
}

/** The spec or the labels changed, or deletion began: anything but status and bookkeeping. */
export function intentChanged(before: KubeObject, after: KubeObject): boolean {
  const intentOf = ({ metadata }: KubeObject): unknown => [
    metadata.generation,
    metadata.labels,
    metadata.deletionTimestamp,
  ];
  return !sameJson(intentOf(before), intentOf(after));
}

/** Objects that a reconciler's plans hold. A change to one wakes its owner. */
export interface Owned<O extends KubeObject = KubeObject> {
  source: Source<O>;
  /** The owner's key, for an object that cannot carry an ownerReference. */
  ownerKey?: Index<KubeObject>;
  changed?(before: Stored<O>, after: Stored<O>): boolean;
  /** A debounced owner needs this too: the echo of its own write would wake it at once. */
  debounce?: Debounce;
  /**
   * Each replica keeps only those of its own keys. `byLabel`: they get their owner's bucket as a label, and the server
   * sends no others; only for a kind that no other key reads, of an owner whose shard never changes. `byOutline`: all
   * are watched, and the others are kept as outlines, with their labels and owners.
   */
  split?: 'byLabel' | 'byOutline';
}

/** What is kept of an object, beside its type, name, UID, versions and `deletionTimestamp`. */
export interface Outline {
  metadata?: Partial<ObjectMeta>;
  spec?: unknown;
  status?: unknown;
}

/** What a reconciler watches and writes. RBAC and the ownership table are generated from it. */
export interface Declaration<T extends KubeObject = KubeObject, C extends string = string> {
  /** The `controller` label of its metrics; unique within the app. */
  name: string;
  for: Source<T>;
  /** Which updates of the object itself wake it; all, by default. So does a change of its finalizers. */
  changed?(before: Stored<T>, after: Stored<T>): boolean;
  /** A change of finalizers does not wake it. Only for a reconciler without a `finalizer`. */
  ignoresFinalizers?: boolean;
  /** The conditions that it owns. Every outcome must account for all of them. */
  conditions: readonly C[];
  /** The other top-level status fields that it owns. */
  statusFields?: readonly string[];
  /**
   * The CRD may be another project's, with conditions that are an atomic list and have no `observedGeneration`.
   * Otherwise the app stays unready until conditions are a list-map that several managers can share.
   */
  plainConditions?: boolean;
  finalizer?: string;
  owns?: readonly Owned[];
  watches?: readonly Watch[];
  /** Kinds that it passes to `context.follow`. */
  follows?: readonly Kind[];
  publishes?: readonly Contract[];
  /**
   * The facts that stand in the object's status, beyond its `conditions`; their contracts go in `publishes`. Each is
   * published when it first stands, and again only if the stream lacks it. It must depend on the object alone.
   */
  announces?(object: Stored<T>): readonly Announcement[];
  /** Keys with the same value go to the same replica. By default each object stands alone. */
  shardBy?(object: Stored<T>): string;
  /**
   * Splits the source: of other replicas' objects, only this is kept. It must have what `shardBy`, the watches of this
   * source and a reconcile's indexes read. A reconcile that comes upon an outline runs again with the whole object.
   */
  outline?(object: Stored<T>): Outline;
  /** Another shard whose reconciles read the object. Its replica keeps the object whole too, which saves fetching it. */
  alsoReadBy?(object: Stored<T>): string | undefined;
}

/** Infers the object's type and the union of the conditions. */
export function declare<T extends KubeObject, const C extends string = never>(
  declaration: Declaration<T, C>,
): Declaration<T, C> {
  return declaration;
}

export type ConditionsOf<D> = D extends { conditions: readonly (infer C extends string)[] } ? C : never;

export function writesStatus({ conditions, statusFields = [] }: Declaration): boolean {
  return conditions.length + statusFields.length > 0;
}

export function shardOf(declaration: Declaration, object: Stored): string {
  return declaration.shardBy?.(object) ?? keyOf(object.metadata);
}

/** The keys that an object of an owned kind names as its owners. */
export function ownerKeysOf({ for: { kind } }: Declaration, owned: Owned, object: Stored): string[] {
  const namespace = kind.namespaced ? object.metadata.namespace : undefined;
  const owners = (object.metadata.ownerReferences ?? []).filter((reference) => reference.kind === kind.kind);
  return [
    ...owners.map(({ name }) => keyOf({ namespace, name })),
    ...[owned.ownerKey?.(object) ?? []].flat(),
  ];
}

export function sourcesOf({ for: primary, owns = [], watches = [] }: Declaration): Source[] {
  return [primary, ...[...owns, ...watches].map(({ source }) => source)];
}

import { type Cache, type Informer, type Source, byNamespace } from '@tessera/kube';
import { type KubeObject, keyOf, resourceName } from '@tessera/objects';
import type { CachedView } from '../declaration/declaration';

/** Something that counts who reads which part of it. Each `add` is followed by one `drop`. */
export interface Dependency {
  add(what: string, key: string): void;
  drop(what: string, key: string): void;
}

type Reads = Map<Dependency, Set<string>>;

/** What a key can have read: that the source exists, all of it, a namespace of it, or one object. */
const [SOURCE, EVERYTHING] = ['source', 'all'];
const inNamespace = (namespace = ''): string => `namespace ${namespace}`;
const named = (key: string): string => `object ${key}`;
const versionOf = ({ metadata }: KubeObject): string => `${metadata.uid} ${metadata.resourceVersion}`;
const DELETED = 'deleted';
const SYNC_TIMEOUT_MS = 60_000;

/** The watches that reconciles start as they go, and which key depends on what in them. */
export class Follows {
  readonly #followed = new Map<Informer, Dependency>();
  readonly #settled = new Map<string, Reads>();
  readonly #current = new Map<string, Reads>();
  /** For each key that is being reconciled, the new versions of what it follows by name. */
  readonly #arrived = new Map<string, Set<string>>();
  /** The versions that a key's latest reconcile has dealt with. */
  readonly #accounted = new Map<string, Set<string>>();

  constructor(readonly wake: (key: string) => void) {}

  async follow<T extends KubeObject>(key: string, cluster: Cache, source: Source<T>): Promise<CachedView<T>> {
    const typed = cluster.acquire(source);
    const informer = typed as unknown as Informer;
    if (this.#followed.has(informer)) cluster.release(source);
    else
      this.#followed.set(
        informer,
        this.#listen(informer, () => cluster.release(source)),
      );

    const read = (what: string): void => {
      const followed = this.#followed.get(informer);
      if (followed) this.record(key, followed, what);
    };
    // Registered before the wait, so that a source which recovers later wakes the key.
    read(SOURCE);
    await informer.until(() => informer.synced || informer.error !== undefined, SYNC_TIMEOUT_MS);
    if (!informer.synced || informer.stale) {
      throw informer.error instanceof Error
        ? informer.error
        : new Error(
            `${resourceName(source.kind)} could not be ${informer.synced ? 'watched' : 'listed in time'}`,
          );
    }
    return {
      served: informer.served,
      get: (name) => (read(named(keyOf(name))), typed.get(name)),
      list: () => (read(EVERYTHING), typed.list()),
      by: (index, value) => (
        read(index === byNamespace ? inNamespace(value) : EVERYTHING),
        typed.by(index, value)
      ),
    };
  }

  /** A watch may show a write before its reply comes, so only the end of a reconcile tells which changes are news. */
  async during<T>(key: string, reconcile: () => Promise<T>): Promise<T> {
    const arrived = new Set<string>();
    this.#arrived.set(key, arrived);
    this.#accounted.delete(key);
    try {
      return await reconcile();
    } finally {
      this.#arrived.delete(key);
      for (const version of arrived) this.#changed(key, version);
    }
  }

  accountFor(key: string, object: KubeObject): void {
    this.#accounted.set(key, (this.#accounted.get(key) ?? new Set<string>()).add(versionOf(object)));
  }

  /** Ends a reconcile that ran to its end: the key no longer depends on what only earlier ones read. */
  settle(key: string): void {
    const current = this.#current.get(key);
    for (const [dependency, reads] of this.#settled.get(key) ?? []) {
      for (const what of reads) if (!current?.get(dependency)?.has(what)) dependency.drop(what, key);
    }
    this.#current.delete(key);
    if (current) this.#settled.set(key, current);
    else this.#settled.delete(key);
  }

  forget(key: string): void {
    this.#accounted.delete(key);
    this.settle(key);
    this.settle(key);
  }

  /** The key depends on this part until a reconcile ends without having read it. */
  record(key: string, dependency: Dependency, what: string): void {
    const isKnown = [this.#settled, this.#current].some((reads) =>
      reads.get(key)?.get(dependency)?.has(what),
    );
    if (!isKnown) dependency.add(what, key);
    const reads = this.#current.get(key) ?? (new Map() as Reads);
    this.#current.set(key, reads.set(dependency, (reads.get(dependency) ?? new Set<string>()).add(what)));
  }

  #changed(key: string, version: string): void {
    const arrived = this.#arrived.get(key);
    if (arrived) arrived.add(version);
    else if (!this.#accounted.get(key)?.has(version)) this.wake(key);
  }

  #listen(informer: Informer, release: () => void): Dependency {
    /** For each thing that was read, the keys that read it. */
    const readers = new Map<string, Set<string>>();
    const wake = (...things: string[]): void => {
      for (const what of things) for (const key of readers.get(what) ?? []) this.wake(key);
    };
    const stopChanges = informer.onChange((before, after) => {
      const { metadata } = after ?? before ?? {};
      if (!metadata) return;
      wake(EVERYTHING, inNamespace(metadata.namespace));
      for (const key of readers.get(named(keyOf(metadata))) ?? [])
        this.#changed(key, after ? versionOf(after) : DELETED);
    });
    const availability = (): string | undefined => {
      if (informer.stale) return 'failing';
      if (informer.synced) return informer.served ? 'served' : 'absent';
      return informer.error === undefined ? undefined : 'failing';
    };
    let known = availability();
    const stopProgress = informer.onProgress(() => {
      const [before, now] = [known, availability()];
      known = now ?? known;
      if (before && now && now !== before) wake(SOURCE);
    });
    return {
      add: (what, key) => readers.set(what, (readers.get(what) ?? new Set<string>()).add(key)),
      drop: (what, key) => {
        const keys = readers.get(what);
        keys?.delete(key);
        if (keys?.size === 0) readers.delete(what);
        if (readers.size > 0) return;
        stopChanges();
        stopProgress();
        release();
        this.#followed.delete(informer);
      },
    };
  }
}

import { type Cache, Completion, type Informer, type Source, byOwnerUid, isOutline } from '@tessera/kube';
import type { KubeObject, Stored } from '@tessera/objects';
import type { Declaration } from '../declaration/declaration';
import type { Membership } from './membership';
import { partOf } from './parts';
import { BUCKETS, bucketOf } from './split';

interface Shared {
  informer: Informer;
  completion: Completion<KubeObject>;
  /** The split sources of what its objects own. */
  belongings: Source[];
}

/**
 * Keeps the caches of split sources at this replica's share: the buckets that it holds, or is about to.
 *
 * What the server filters by label is listed as soon as a bucket is gained, and no key of that bucket is worked on
 * before. Of the rest there is always an outline, which is fetched whole when a reconcile needs it.
 */
export class Shares {
  readonly #sources = new Map<Source, Shared>();
  #leftOut: ReadonlySet<string> = new Set();
  /** By bucket: how often it has been let go. */
  readonly #losses = new Map<string, number>();
  readonly #known: Promise<void>;

  constructor(
    private readonly cluster: Cache,
    private readonly membership: Pick<Membership, 'known' | 'buckets'>,
    /** A bucket that was gained has been listed. */
    private readonly onFilled: () => void,
  ) {
    this.#known = membership.known().then(() => this.update());
  }

  /** Starts a declared source's informer, for all of it unless a declaration splits it. */
  acquire(source: Source, declarations: readonly Declaration[]): Informer {
    const part = partOf(source, declarations, {
      known: this.#known,
      leftOut: () => this.#leftOut,
      cached: (owners, name) => this.#sources.get(owners)?.informer.get(name),
    });
    const informer = this.cluster.acquire(source, part);
    if (!part) return informer;
    const belongings = declarations
      .flatMap(({ for: primary, owns = [] }) => (primary === source ? owns : []))
      .flatMap((owned) => (owned.split ? [owned.source] : []));
    this.#sources.set(source, { informer, completion: new Completion(informer, part), belongings });
    let [synced, fills] = [informer.synced, informer.fills];
    informer.onProgress(() => {
      // What was listed before its owner was kept whole.
      if (informer.synced && !synced)
        for (const owned of belongings) this.#sources.get(owned)?.informer.repart();
      const isFuller = informer.fills !== fills;
      [synced, fills] = [informer.synced, informer.fills];
      if (isFuller) this.onFilled();
    });
    return informer;
  }

  isSplit(source: Source): boolean {
    return this.#sources.has(source);
  }

  /** Follows the membership. */
  update(): void {
    const held = this.membership.buckets();
    const leftOut = BUCKETS.filter((bucket) => held && !held.has(bucket));
    if (!held || leftOut.join() === [...this.#leftOut].join()) return;
    for (const bucket of leftOut)
      if (!this.#leftOut.has(bucket)) this.#losses.set(bucket, (this.#losses.get(bucket) ?? 0) + 1);
    this.#leftOut = new Set(leftOut);
    for (const { informer } of this.#sources.values()) informer.repart();
  }

  /** Whether the caches have all that is labelled for the shard. */
  covers(shard: string): boolean {
    if (this.#sources.size === 0) return true;
    const bucket = bucketOf(shard);
    for (const { informer } of this.#sources.values()) if (informer.lacks(bucket)) return false;
    return true;
  }

  /** Changes whenever the caches let go of the shard. What was read of it before may have had gaps. */
  termOf(shard: string): number {
    return this.#losses.get(bucketOf(shard)) ?? 0;
  }

  /** Fetches those of the objects, and of what they own, that are outlines. Undefined if none is. */
  complete(source: Source, objects: readonly Stored[]): Promise<unknown> | undefined {
    const shared = this.#sources.get(source);
    if (!shared) return undefined;
    const outlines = objects.filter(isOutline).map(({ metadata }) => metadata);
    const fetches = shared.belongings.flatMap((owned) => {
      const { informer } = this.#sources.get(owned) ?? {};
      const theirs = objects.flatMap(({ metadata }) => informer?.by(byOwnerUid, metadata.uid) ?? []);
      return this.complete(owned, theirs) ?? [];
    });
    if (outlines.length > 0) fetches.push(shared.completion.complete(outlines));
    return fetches.length > 0 ? Promise.all(fetches) : undefined;
  }
}

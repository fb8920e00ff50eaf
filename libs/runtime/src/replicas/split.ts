import type { Labels, Lease } from '@tessera/objects';
import { hash, rendezvous } from './rendezvous';

/** The Lease names among which its holder splits the keys one by one. All releases read this. */
const BY_KEY = 'tessera.dev/members';
/** The same for whole buckets; empty while it splits by key. A replica without it knows no buckets. */
const BY_BUCKET = 'tessera.dev/bucket-members';

/** Objects carry their bucket in a label, so neither the number nor `bucketOf` can ever change. */
export const BUCKETS: readonly string[] = Array.from({ length: 256 }, (_, index) => String(index));

export function bucketOf(shard: string): string {
  return String(hash(shard) % BUCKETS.length);
}

/** One way to deal all shards to some members. A replica never works beyond its share of the one in its Lease. */
export class Split {
  readonly id: string;
  readonly #holders = new Map<string, string | undefined>();

  constructor(
    readonly members: readonly string[],
    readonly by: 'bucket' | 'key',
  ) {
    this.id = `${by} ${members.join()}`;
  }

  /** By bucket, unless one of the replicas can only split by key. */
  static among(me: string, leases: readonly Lease[]): Split {
    const members = [...new Set([me, ...leases.map(({ metadata }) => metadata.name)])].sort();
    const allKnowBuckets = leases.every(({ metadata }) => metadata.annotations?.[BY_BUCKET] !== undefined);
    return new Split(members, allKnowBuckets ? 'bucket' : 'key');
  }

  static publishedIn({ metadata: { name, annotations = {} } }: Lease): Split {
    const byBucket = annotations[BY_BUCKET];
    return new Split((byBucket || (annotations[BY_KEY] ?? name)).split(','), byBucket ? 'bucket' : 'key');
  }

  /** To a replica that knows no buckets, a split by bucket reads as a claim of every key, so it waits. */
  annotationsFor(me: string): Labels {
    const members = this.members.join();
    return this.by === 'key'
      ? { [BY_KEY]: members, [BY_BUCKET]: '' }
      : { [BY_KEY]: me, [BY_BUCKET]: members };
  }

  holderOf(shard: string): string | undefined {
    if (this.members.length === 1) return this.members[0];
    return this.by === 'key' ? rendezvous(shard, this.members) : this.#holderOfBucket(bucketOf(shard));
  }

  /** The buckets in which the member may hold a shard. */
  bucketsOf(member: string): readonly string[] {
    return this.by === 'key' ? BUCKETS : BUCKETS.filter((bucket) => this.#holderOfBucket(bucket) === member);
  }

  /** Whether a member of both can lose a shard by the change from `earlier` to this. */
  takesFromMembersOf(earlier: Split): boolean {
    const isRedealt = this.by !== earlier.by && this.members.length > 1;
    return isRedealt || this.members.some((member) => !earlier.members.includes(member));
  }

  #holderOfBucket(bucket: string): string | undefined {
    if (!this.#holders.has(bucket)) this.#holders.set(bucket, rendezvous(bucket, this.members));
    return this.#holders.get(bucket);
  }
}

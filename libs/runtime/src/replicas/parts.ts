// Which part of each declared source a replica keeps.
import type { Part, Source } from '@tessera/kube';
import { BUCKET_LABEL, type KubeObject, type ObjectName, type Stored, nameOf } from '@tessera/objects';
import { type Declaration, type Outline, ownerKeysOf, shardOf } from '../declaration/declaration';
import { bucketOf } from './split';

export interface Share {
  known: Promise<void>;
  /** The buckets of the other replicas. */
  leftOut: () => ReadonlySet<string>;
  cached(source: Source, name: ObjectName): Stored | undefined;
}

/** Undefined if no declaration splits the source. */
export function partOf(
  source: Source,
  declarations: readonly Declaration[],
  share: Share,
): Part<KubeObject> | undefined {
  const { known, leftOut } = share;
  const isOurs = (shard: string | undefined): boolean =>
    shard === undefined || !leftOut().has(bucketOf(shard));

  const readers = declarations.filter((declaration) => declaration.for === source);
  const outlining = readers.find((declaration) => declaration.outline !== undefined);
  if (outlining) {
    return {
      known,
      needsWhole: (object) =>
        leftOut().size === 0 || readers.some((reader) => shardsReading(reader, object).some(isOurs)),
      outline: (object) => outlineOf(object, outlining.outline?.(object)),
    };
  }

  for (const declaration of declarations) {
    const owned = declaration.owns?.find((one) => one.source === source && one.split);
    if (!owned) continue;
    const shardOfOwner = (key: string): string | undefined => {
      if (!declaration.shardBy) return key;
      const owner = share.cached(declaration.for, nameOf(key));
      return owner && shardOf(declaration, owner);
    };
    return {
      known,
      leftOut: owned.split === 'byLabel' ? { label: BUCKET_LABEL, values: leftOut } : undefined,
      needsWhole(object) {
        const owners = leftOut().size === 0 ? [] : ownerKeysOf(declaration, owned, object);
        return owners.length === 0 || owners.some((key) => isOurs(shardOfOwner(key)));
      },
      outline(object) {
        const { labels, ownerReferences } = object.metadata;
        return outlineOf(object, { metadata: { labels, ownerReferences } });
      },
    };
  }
  return undefined;
}

function shardsReading(declaration: Declaration, object: Stored): string[] {
  return [shardOf(declaration, object), declaration.alsoReadBy?.(object) ?? []].flat();
}

function outlineOf(
  { apiVersion, kind, metadata }: Stored,
  { metadata: kept, ...rest }: Outline = {},
): Stored {
  const { namespace, name, uid, resourceVersion, generation, deletionTimestamp } = metadata;
  const identity = { namespace, name, uid, resourceVersion, generation, deletionTimestamp };
  return { apiVersion, kind, metadata: Object.assign(identity, kept), ...rest } as Stored;
}

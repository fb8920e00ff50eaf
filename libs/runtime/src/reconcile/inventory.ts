import type { Inventory } from '@tessera/apply';
import { byOwnerUid } from '@tessera/kube';
import {
  BUCKET_LABEL,
  type Kind,
  type Stored,
  conditionsOf,
  describe,
  isOwnedBy,
  isTerminating,
  keyOf,
  resourceName,
} from '@tessera/objects';
import { type Declaration, type Owned, shardOf } from '../declaration/declaration';
import type { Context } from '../declaration/reconciler';
import { bucketOf } from '../replicas/split';

/** What the declared caches say of one owner's objects. `taken` holds the names that its last plan had to look up. */
export function inventoryOf(
  owner: Stored,
  declaration: Declaration,
  context: Context,
  taken: { before?: Set<string>; now: Set<string> },
): Inventory {
  const { caches } = context;
  const { owns = [] } = declaration;
  const key = keyOf(owner.metadata);
  const ownedOf = (kind: Kind): Owned[] =>
    owns.filter(({ source }) => resourceName(source.kind) === resourceName(kind));

  const ownership: Inventory['ownership'] = (kind, object) => {
    if (isOwnedBy(object, owner)) return 'ours';
    const references = object.metadata.ownerReferences ?? [];
    const sameScope =
      !declaration.for.kind.namespaced || object.metadata.namespace === owner.metadata.namespace;
    if (sameScope && references.some(({ kind, name }) => kind === owner.kind && name === owner.metadata.name))
      return 'leaving';
    const marked = ownedOf(kind).some(({ ownerKey }) => [ownerKey?.(object)].flat().includes(key));
    return marked && references.length === 0 ? 'ours' : 'foreign';
  };

  let alive: Promise<boolean> | undefined;
  const isAlive = async (): Promise<boolean> => {
    const { namespace, name, uid } = owner.metadata;
    // A list, since no right to `get` is asked for.
    const { items } = await context.live.list({
      kind: declaration.for.kind,
      namespace,
      name,
      metadataOnly: true,
    });
    return items.some((found) => found.metadata.uid === uid && !isTerminating(found));
  };

  return {
    ownership,
    claimant: {
      owner,
      labels: (kind) =>
        ownedOf(kind).flatMap(({ source: { labels: { matchLabels = {}, matchExpressions = [] } = {} } }) => [
          ...Object.keys(matchLabels),
          ...matchExpressions.map(({ key }) => key),
        ]),
      isAlive: () => (alive ??= isAlive()),
    },
    owned: () =>
      owns.flatMap(({ source, ownerKey }) => {
        const view = caches.of(source);
        const candidates = new Set([
          ...view.by(byOwnerUid, owner.metadata.uid),
          ...(ownerKey ? view.by(ownerKey, key) : []),
        ]);
        return [...candidates]
          .filter((object) => ownership(source.kind, object) === 'ours')
          .map((object) => ({ kind: source.kind, object }));
      }),
    filing: (kind) =>
      ownedOf(kind).some(({ split }) => split === 'byLabel')
        ? { [BUCKET_LABEL]: bucketOf(shardOf(declaration, owner)) }
        : undefined,
    serves(kind) {
      const [declared] = ownedOf(kind);
      if (!declared)
        throw new Error(`${declaration.name} plans a ${kind.kind} but does not declare that it owns any`);
      return caches.of(declared.source).served;
    },
    cached: (kind, name) =>
      ownedOf(kind)
        .map(({ source }) => caches.of(source).get(name))
        .find(Boolean),
    async lookUp(kind, name) {
      taken.now.add(describe({ kind: kind.kind, metadata: name }));
      return (await context.follow({ kind, ...name })).get(name);
    },
    // On the first look after a start, a stored status shows that the plan was carried out before: what is missing
    // from the cache now is more likely taken than new.
    expectsTaken: (kind, name) =>
      taken.before?.has(describe({ kind: kind.kind, metadata: name })) ??
      conditionsOf(owner).some(({ type }) => declaration.conditions.includes(type)),
    mayPrune: async () => !(await context.definitionIsGoing(declaration.for.kind)),
  };
}

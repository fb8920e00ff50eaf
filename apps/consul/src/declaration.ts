import {
  ENTRY_KINDS,
  type EntryKind,
  type EntryResource,
  FINALIZER,
  MIGRATE,
  entryIdOf,
} from '@tessera/consul-plan';
import type { Source } from '@tessera/kube';
import { type Stored, conditionOf, keyOf } from '@tessera/objects';
import { type Caches, type Declaration, declare, intentChanged, watch } from '@tessera/runtime';

export interface Declared {
  kind: EntryKind;
  declaration: Declaration<EntryResource, 'Synced'>;
  /** Every resource that maps to the same entry, whichever namespace it is in. */
  namesakesOf: (resource: EntryResource, caches: Caches) => Stored<EntryResource>[];
}

function declareKind(kind: EntryKind): Declared {
  const source: Source<EntryResource> = { kind: kind.resource };
  const byEntry = (resource: EntryResource): string | undefined => entryIdOf(kind, resource);
  const namesakesOf: Declared['namesakesOf'] = (resource, caches) =>
    caches.of(source).by(byEntry, byEntry(resource) ?? '');

  const declaration = declare({
    name: kind.resource.kind.toLowerCase(),
    for: source,
    // Not on a new message: a failure whose text varies would then be retried without backoff.
    changed: (before, after) =>
      intentChanged(before, after) ||
      before.metadata.annotations?.[MIGRATE] !== after.metadata.annotations?.[MIGRATE] ||
      conditionOf(before, 'Synced')?.status !== conditionOf(after, 'Synced')?.status,
    conditions: ['Synced'],
    statusFields: ['lastSyncedTime'],
    plainConditions: true,
    finalizer: FINALIZER,
    watches: [
      watch({
        source,
        changed: intentChanged,
        keys: (resource, caches) => namesakesOf(resource, caches).map(({ metadata }) => keyOf(metadata)),
      }),
    ],
    // One replica judges all the resources of an entry, so two caches can never disagree on which is the oldest.
    shardBy: (resource) => byEntry(resource) ?? keyOf(resource.metadata),
  });
  return { kind, declaration, namesakesOf };
}

export const DECLARED = ENTRY_KINDS.map(declareKind);

// A server-side dry run would need the right to write, and cannot show a takeover, so the apply is worked out here.
import { frontendOperator } from '@tessera/frontend-api';
import {
  APPLIED_ANNOTATION,
  BUCKET_LABEL,
  type FieldSet,
  type KubeObject,
  RECORD_ANNOTATION,
  fieldsAt,
  isKeyedList,
  isRecord,
  ownedItem,
  sameQuantity,
  union,
} from '@tessera/objects';
import { isServerDefault } from './server-defaults';

/** The fields that an apply may remove. `all` is a value that is owned, and so replaced, whole. */
type Ownership = FieldSet | 'all' | undefined;

export function isPredecessors({ metadata }: KubeObject): boolean {
  return (
    metadata.managedFields?.some(
      ({ manager, subresource }) => manager === frontendOperator.manager && !subresource,
    ) ?? false
  );
}

/**
 * The part of a stored object that applying `body` as `manager` would set or remove. What others added stays as it
 * is, and what the server fills in comes back, so both are left out. `retired` is what earlier plans set, and
 * others hold.
 */
export function affectedPart(
  stored: KubeObject,
  body: KubeObject,
  manager: string,
  retired: FieldSet = {},
): KubeObject {
  const { managedFields, ...metadata } = stored.metadata;
  const {
    [APPLIED_ANNOTATION]: hash,
    [RECORD_ANNOTATION]: record,
    ...annotations
  } = metadata.annotations ?? {};
  const { status, ...content } = stored as KubeObject & { status?: unknown };
  // Without managedFields it was rendered from files, and all of it is ours.
  const owned = managedFields
    ?.filter((entry) => [manager, frontendOperator.manager].includes(entry.manager) && !entry.subresource)
    .reduce<FieldSet>((fields, entry) => union(fields, entry.fieldsV1 ?? {}), retired);
  const { name, namespace, ownerReferences } = metadata;
  const { [BUCKET_LABEL]: bucket, ...labels } = metadata.labels ?? {};
  const object = { ...content, metadata: { name, namespace, labels, annotations, ownerReferences } };
  return part(object, body, owned ?? 'all', managedFields !== undefined) as KubeObject;
}

function part(stored: unknown, wanted: unknown, owned: Ownership, defaulted: boolean): unknown {
  if (Array.isArray(stored)) return partOfList(stored, Array.isArray(wanted) ? wanted : [], owned, defaulted);
  if (!isRecord(stored)) return stored;
  const body = isRecord(wanted) ? wanted : {};
  const entries = Object.entries(stored).flatMap(([key, value]): [string, unknown][] => {
    const fields = owned === 'all' ? owned : whole(fieldsAt(owned, [key]));
    const stated = Object.hasOwn(body, key) ? body[key] : undefined;
    if (stated !== undefined) {
      const sameAmount = ['cpu', 'memory'].includes(key) && sameQuantity(value as string, stated as string);
      return [[key, sameAmount ? stated : part(value, stated, fields, defaulted)]];
    }
    if (!fields || (defaulted && isServerDefault(stored, key))) return [];
    const rest = part(value, undefined, fields, defaulted);
    return isBlank(rest) ? [] : [[key, rest]];
  });
  return Object.fromEntries(entries);
}

function partOfList(stored: unknown[], wanted: unknown[], owned: Ownership, defaulted: boolean): unknown[] {
  const nameOf = (item: unknown): unknown => isRecord(item) && (item.mountPath ?? item.name);

  return stored.flatMap((item, index) => {
    const name = nameOf(item);
    const twin = name ? wanted.find((other) => nameOf(other) === name) : wanted[index];
    if (typeof owned !== 'object' || !isKeyedList(owned)) return [part(item, twin, 'all', defaulted)];
    const match = ownedItem(owned, item);
    return match || twin ? [part(item, twin, whole(match?.fields), defaulted)] : [];
  });
}

function whole(fields: FieldSet | undefined): Ownership {
  return fields && Object.keys(fields).length === 0 ? 'all' : fields;
}

function isBlank(value: unknown): boolean {
  return (
    value === undefined || value === null || (typeof value === 'object' && Object.keys(value).length === 0)
  );
}

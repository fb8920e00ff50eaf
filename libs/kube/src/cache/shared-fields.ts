import { type FieldSet, type KubeObject, fieldKey } from '@tessera/objects';

const METADATA = fieldKey('metadata');
const OWNERS = fieldKey('ownerReferences');
const MAX_SETS = 256;
const MAX_LENGTH = 8192;
const known = new Map<string, FieldSet>();

/**
 * Makes equal parts of managedFields one object in memory. Objects that one program wrote differ in their values,
 * and hardly in which fields they have, so most of a cache would be copies of a few sets. The set of
 * `ownerReferences` is left alone, because it names the owner's UID.
 */
export function shareFieldSets<T extends KubeObject>(object: T): T {
  for (const { fieldsV1 = {} } of object.metadata.managedFields ?? []) {
    const metadata = fieldsV1[METADATA];
    if (metadata?.[OWNERS]) shareMembers(metadata, OWNERS);
    shareMembers(fieldsV1, metadata?.[OWNERS] && METADATA);
  }
  return object;
}

function shareMembers(set: FieldSet, except: string | undefined): void {
  for (const [key, fields] of Object.entries(set)) if (key !== except) set[key] = shared(fields);
}

function shared(fields: FieldSet): FieldSet {
  const text = textOf(fields);
  if (text === undefined) return fields;
  const first = known.get(text);
  if (first || text.length > MAX_LENGTH) return first ?? fields;
  // Forgetting costs one more copy of each set that is still in use.
  if (known.size === MAX_SETS) known.clear();
  known.set(text, fields);
  return fields;
}

/** Undefined for a set that nests too deeply for `JSON.stringify`, and so is far too long to share. */
function textOf(fields: FieldSet): string | undefined {
  try {
    return JSON.stringify(fields);
  } catch {
    return undefined;
  }
}

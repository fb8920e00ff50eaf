import { type FieldSet, type KubeObject, type Unstructured, isRecord, sameJson } from '@tessera/objects';
import { isSecret } from '../cluster';
import { nameOfItem } from '../compare/merge';
import { type Fields, fieldsOf, member, without } from '../json';

export const FIELD_MANAGER = 'tessera-policy';

export type Path = (string | number)[];

function subset(fields: FieldSet | undefined, key: string): FieldSet | undefined {
  return member(fields, key) as FieldSet | undefined;
}

/** The part of a list's field set that is about this item, and the fields that identify the item. */
function itemFields(
  fields: FieldSet | undefined,
  item: unknown,
): { keys: string[]; owned: FieldSet } | undefined {
  for (const [step, owned] of Object.entries(fields ?? {})) {
    if (!/^[kv]:/.test(step)) continue;
    const key: unknown = JSON.parse(step.slice(2));
    const keys = Object.keys(fieldsOf(key));
    const matches = step.startsWith('v:')
      ? sameJson(key, item)
      : keys.every((name) => sameJson(member(key, name), member(item, name)));
    if (matches) return { keys, owned };
  }
  return undefined;
}

/** The parts of `value` that the template states or that we own already. */
function pick(value: unknown, stated: unknown, owned: FieldSet | undefined, keys: string[] = []): unknown {
  const ownedWhole = owned !== undefined && Object.keys(owned).length === 0;
  if (ownedWhole) return value;
  if (isRecord(value)) {
    return Object.fromEntries(
      Object.entries(value).flatMap(([key, item]) => {
        const [part, ours] = [member(stated, key), subset(owned, `f:${key}`)];
        return part !== undefined || ours || keys.includes(key) ? [[key, pick(item, part, ours)]] : [];
      }),
    );
  }
  const parts: unknown[] = Array.isArray(stated) ? stated : [];
  if (!Array.isArray(value) || !parts.every(nameOfItem)) return value;
  return value.flatMap((item: unknown) => {
    const part = parts.find((other) => nameOfItem(other) === nameOfItem(item));
    const ours = itemFields(owned, item);
    return part !== undefined || ours ? [pick(item, part, ours?.owned, ours?.keys)] : [];
  });
}

/**
 * The body of an apply that should store `wanted`. It holds what the template states, so that we take no field
 * from others needlessly, and what we applied before, because an apply removes whatever it leaves out.
 */
export function applyBody(definition: Fields, live: Unstructured, wanted: Unstructured): Unstructured {
  const { name, namespace, uid, resourceVersion, managedFields } = live.metadata;
  const owned = managedFields?.find(
    ({ manager, operation, subresource }) =>
      manager === FIELD_MANAGER && operation === 'Apply' && !subresource,
  )?.fieldsV1;
  const { labels, annotations } = fieldsOf(definition.metadata);
  const stated: Fields = { ...without(definition, 'status'), metadata: { labels, annotations } };
  if (isSecret(live) && stated.stringData)
    stated.data = { ...fieldsOf(stated.data), ...fieldsOf(stated.stringData) };
  const body = pick(wanted, stated, { '.': {}, ...owned }) as Unstructured;
  const maps = Object.entries(body.metadata).filter(([, map]) => Object.keys(fieldsOf(map)).length > 0);
  return { ...body, metadata: { ...Object.fromEntries(maps), name, namespace, uid, resourceVersion } };
}

/** The deepest paths at which two values differ. Items of a list are paired by name where they have one. */
export function changedPaths(before: unknown, after: unknown, path: Path = []): Path[] {
  if (sameJson(before, after)) return [];
  if (isRecord(before ?? {}) && isRecord(after ?? {})) {
    const keys = new Set([...Object.keys(fieldsOf(before)), ...Object.keys(fieldsOf(after))]);
    return [...keys]
      .sort()
      .flatMap((key) => changedPaths(member(before, key), member(after, key), [...path, key]));
  }
  if (!Array.isArray(before) || !Array.isArray(after) || before.length !== after.length) return [path];
  const partners = before.map((item): unknown =>
    after.find((other) => nameOfItem(other) === nameOfItem(item)),
  );
  if (!partners.every(nameOfItem)) return [path];
  const inner = before.flatMap((item, at) => changedPaths(item, partners[at], [...path, at]));
  return inner.length > 0 ? inner : [path];
}

function owns(fields: FieldSet | undefined, value: unknown, [step, ...rest]: Path): boolean {
  if (!fields) return false;
  if (step === undefined || Object.keys(fields).length === 0) return true;
  if (typeof step === 'string') return owns(subset(fields, `f:${step}`), member(value, step), rest);
  const item: unknown = Array.isArray(value) ? value[step] : undefined;
  return owns(itemFields(fields, item)?.owned, item, rest);
}

/** The managers that own a field, then the others. Each group has the latest writer first. */
export function managersOf(object: KubeObject, path: Path): { owners: string[]; others: string[] } {
  const entries = (object.metadata.managedFields ?? [])
    .filter(({ subresource }) => subresource !== 'status')
    .sort((a, b) => (b.time ?? '').localeCompare(a.time ?? ''));
  const names = (owning: boolean) =>
    entries.filter(({ fieldsV1 }) => owns(fieldsV1, object, path) === owning).map(({ manager }) => manager);
  return { owners: names(true), others: names(false) };
}

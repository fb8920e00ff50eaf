import { RECORD_ANNOTATION, parseRecord } from '@tessera/apply';
import { BUCKET_LABEL, canonicalJson, conditionsOf, statusOf } from '@tessera/objects';
import type { Live } from '@tessera/testing';
import type { Case } from './case';
import { isReconciled } from './checker/tiles';

/** The objects of a case by name, without all that differs from one case to the next. */
export type Snapshot = Record<string, unknown>;

export const UID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;
const HASH = /\b[0-9a-f]{32}(?:[0-9a-f]{32})?\b/g;
const TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;

/** These tell the way that was taken, follow from the case's name, or were drawn by the server. */
const INCIDENTAL = new Set([
  'deployment.kubernetes.io/revision',
  'clusterIP',
  'clusterIPs',
  BUCKET_LABEL,
  'history',
  'diff',
  // Saved hub templates, which name the case in base64.
  'policy.json',
]);

/** Unpacked, since it names the case. What it keeps of earlier pod templates tells the way that was taken. */
function readableRecord({ metadata }: Live): object | undefined {
  const record = parseRecord(metadata.annotations?.[RECORD_ANNOTATION]);
  if (!record) return undefined;
  const spec = record.fields['f:spec'];
  const fields = { ...record.fields, 'f:spec': spec && { ...spec, 'f:template': undefined } };
  return { [RECORD_ANNOTATION]: { ...record, fields } };
}

function essenceOf(object: Live): object {
  const { resourceVersion, generation, managedFields = [], finalizers, ...metadata } = object.metadata;
  const { status, ...content } = object;
  // A policy writes by create, update or apply as the object calls for, so its entries depend on the way too.
  const owned = managedFields.filter(({ manager }) => /^tessera-(?!policy)/.test(manager));
  const conditions = Object.fromEntries(conditionsOf(object).map((one) => [one.type, one]));
  return {
    ...content,
    metadata: {
      ...metadata,
      annotations: { ...metadata.annotations, ...readableRecord(object) },
      finalizers: finalizers?.toSorted(),
    },
    ...(isReconciled(object.kind) && { generation, status: { ...statusOf(object), conditions } }),
    ...Object.fromEntries(
      owned.map((entry) => [`${entry.manager} ${entry.subresource ?? ''}`, entry.fieldsV1]),
    ),
  };
}

/** A UID becomes the name of its object, and a hash its number, so that what was equal stays equal. */
export function snapshotOf(subject: Case, outside: Snapshot = {}): Snapshot {
  const objects = subject.objects();
  const names = new Map(
    objects.map((object) => [object.metadata.uid, subject.nameOf(object).replace(UID, 'uid')]),
  );
  const hashes: string[] = [];
  const text = canonicalJson({
    ...Object.fromEntries(objects.map((object) => [subject.nameOf(object), essenceOf(object)])),
    ...outside,
  })
    .replace(UID, (uid) => `<uid of ${names.get(uid) ?? 'an object that has gone'}>`)
    .replace(HASH, (hash) => `<hash ${hashes.indexOf(hash) + 1 || hashes.push(hash)}>`)
    .replace(TIME, '<time>')
    .replaceAll(subject.id, 'case');
  return JSON.parse(text, (key, value: unknown) => (INCIDENTAL.has(key) ? undefined : value)) as Snapshot;
}

// The writes that bring one object of ours to its planned body.
import { hasCode } from '@tessera/kube';
import {
  APPLIED_ANNOTATION,
  type FieldSet,
  type KubeObject,
  type Labels,
  type Step,
  type Stored,
  appliedFields,
  fieldsAt,
  holdsAnnotation,
  isLeaf,
  substitutesIn,
  typeOf,
} from '@tessera/objects';
import { filed } from './filing';
import { hashOf, withRecord } from './marks';
import { keptFields, retiredIn, valueAt } from './retired';
import { type Writer, isDenial } from '../writer';

export type ApplyStep = Extract<Step, { action: 'apply' }>;

/** Applies the hashed `body`, and removes what else is in `earlier`, whoever owns it. */
export async function bringTo(
  writer: Writer,
  found: Stored,
  body: KubeObject,
  earlier: FieldSet,
  step: ApplyStep,
  filing?: Labels,
): Promise<Stored> {
  const { kind, handOver } = step;
  const live = await claimRetired(writer, found, earlier, step);
  if (handOver && fieldsAt(appliedFields(live, writer.manager), handOver)) {
    // The server resets a field when its last owner lets go, so a second owner takes the live value first.
    const field = handOver.reduceRight((inner, key) => ({ [key]: inner }), valueAt(live, handOver)) as object;
    await writer.apply(kind, live, { ...bare(step), ...field }, { exact: true, managerSuffix: 'handover' });
  }
  const recorded = filed(withRecord(body, earlier), filing);
  return writer.apply(kind, live, recorded).catch(async (error: unknown) => {
    const wasPutBack = !holdsAnnotation(appliedFields(found, writer.manager), APPLIED_ANNOTATION);
    if (!isInvalid(error) || (hashOf(found) !== hashOf(body) && !(wasPutBack && hashOf(found)))) throw error;
    // It clashes with a manual edit or an old version, which an apply alone cannot remove.
    const claimed = await writer.takeOver(kind, live, substitutesIn(live, body));
    if (claimed === live) throw error;
    return writer.apply(kind, claimed, recorded);
  });
}

/** Makes the retired fields ours alone, so that the one apply removes them and the pods roll once. */
async function claimRetired(
  writer: Writer,
  found: Stored,
  earlier: FieldSet,
  step: ApplyStep,
): Promise<Stored> {
  const kept = keptFields(step.body, step.handOver);
  const retired = retiredIn(earlier, earlier, kept);
  if (isLeaf(retired)) return found;
  // With no managedFields the server tracks nothing, until an apply makes it list all there is under one manager.
  let live = found.metadata.managedFields?.length
    ? found
    : await writer.apply(step.kind, found, bare(step), { exact: true });
  if (!holdsAnnotation(appliedFields(live, writer.manager), APPLIED_ANNOTATION)) {
    // Our entry is not the one that wrote this version, so some of its fields may have no owner at all.
    const { apiVersion } = step.body;
    const nobody = { manager: '', operation: 'Update', apiVersion, fieldsType: 'FieldsV1' } as const;
    const managedFields = [...(live.metadata.managedFields ?? []), { ...nobody, fieldsV1: retired }];
    live = { ...live, metadata: { ...live.metadata, managedFields } };
  }
  return writer.takeOver(step.kind, live, ({ manager, subresource, fieldsV1 = {} }) => {
    if (manager === '') return fieldsV1;
    return subresource ? undefined : retiredIn(fieldsV1, earlier, kept);
  });
}

function bare({ kind, body: { metadata } }: ApplyStep): KubeObject {
  return { ...typeOf(kind), metadata: { namespace: metadata.namespace, name: metadata.name } };
}

/** The server's own validation found fault with a field. Unlike a policy or a quota, it says the same every time. */
export function isInvalid(error: unknown): boolean {
  if (!hasCode(error, 422) || isDenial(error)) return false;
  const causes = error.status.details?.causes ?? [];
  return causes.length > 0 && causes.every(({ field }) => field);
}

import { type Unstructured, isTerminating, sameJson } from '@tessera/objects';
import { type Writes, causeOf, refusedWith } from '../cluster/access';
import { Outdated, type Verdict, withoutStatus } from '../compare/verdict';
import type { Context } from '../context';
import { fieldsOf, without } from '../json';
import { CREATED_BY, POLICY_LABEL } from '../api/keys';
import { type Mark, markPatch, withMark } from '../prune/provenance';
import type { Target } from '../targets/target';
import { rehearse } from './rehearsal';

const RECREATE_TRIES = 3;
const RECREATE_PAUSE_MS = 1000;
/** What a definition that was copied from a live object carries, and a new object must not. */
const SERVER_METADATA = ['uid', 'resourceVersion', 'managedFields'];

function bodyOf({ definition }: Target): Unstructured {
  const metadata = without(fieldsOf(definition.metadata), ...SERVER_METADATA);
  if (metadata.annotations) metadata.annotations = without(fieldsOf(metadata.annotations), CREATED_BY);
  if (metadata.labels) metadata.labels = without(fieldsOf(metadata.labels), POLICY_LABEL);
  return { ...definition, metadata } as unknown as Unstructured;
}

/** Brings the object's mark up to date. False if that failed, which the next evaluation makes good. */
export async function completeMark(
  { enforcement, secrets }: Context,
  target: Target,
  live: Unstructured,
  mark: Mark,
): Promise<boolean> {
  const patch = markPatch(live, mark);
  if (!patch || !enforcement) return true;
  return enforcement.writes.patchMetadata(target.kind, live, patch).then(
    () => true,
    (error: unknown) => {
      if (!refusedWith(error, 404, 409)) enforcement.markRefused?.(live, secrets.mask(causeOf(error)));
      return false;
    },
  );
}

/** The create request itself carries the mark, so that no crash can come between the two. */
export function create(writes: Writes, target: Target, mark: Mark | undefined): Promise<Unstructured> {
  return writes.create(target.kind, mark ? withMark(bodyOf(target), mark) : bodyOf(target));
}

/** Stores what the dry run returned: by an apply where that gives the same, otherwise by the update. */
export async function update(
  writes: Writes,
  target: Target,
  live: Unstructured,
  change: NonNullable<Verdict['change']>,
): Promise<Unstructured> {
  const { kind } = target;
  const { body, answer: applied } = await rehearse(writes, target, live, change.answer, change.rehearsal);
  const applySuffices = applied && sameJson(withoutStatus(applied), withoutStatus(change.answer));
  try {
    return await (applySuffices ? writes.apply(kind, body) : writes.update(kind, change.update));
  } catch (error) {
    throw refusedWith(error, 404, 409) ? new Outdated(causeOf(error)) : error;
  }
}

/** Deletes exactly the object that was judged, and never twice. */
export async function remove(writes: Writes, { kind }: Target, live: Unstructured): Promise<void> {
  if (isTerminating(live)) return;
  await writes.delete(kind, live).catch((error: unknown) => {
    if (refusedWith(error, 409)) throw new Outdated(causeOf(error));
    if (!refusedWith(error, 404)) throw error;
  });
}

/** Throws if the definition is invalid, so that an object is not deleted for a successor that cannot exist. */
export async function checkCreatable(writes: Writes, target: Target): Promise<void> {
  await writes.create(target.kind, bodyOf(target), { dryRun: true }).catch((error: unknown) => {
    // A Service's address and ports are still held by the object that is to be replaced.
    if (refusedWith(error, 400, 422) && !causeOf(error).includes('already allocated')) throw error;
  });
}

/** Undefined if the old object is still there after the last try. */
export async function createOnceGone(
  writes: Writes,
  target: Target,
  mark: Mark | undefined,
): Promise<Unstructured | undefined> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await create(writes, target, mark);
    } catch (error) {
      if (!refusedWith(error, 409)) throw error;
    }
    if (attempt === RECREATE_TRIES) return undefined;
    await writes.pause(RECREATE_PAUSE_MS);
  }
}

import { type Unstructured, sameJson } from '@tessera/objects';
import type { Writes } from '../cluster/access';
import type { Target } from '../targets/target';
import { applyBody } from './fields';

/** A dry run of an apply. `answer` is unset if the server refused it. */
export interface Rehearsal {
  body: Unstructured;
  answer: Unstructured | undefined;
}

/** Tries the apply that should store `wanted`, unless `earlier` has tried the same. */
export async function rehearse(
  writes: Writes,
  { kind, definition }: Target,
  live: Unstructured,
  wanted: Unstructured,
  earlier?: Rehearsal,
): Promise<Rehearsal> {
  const body = applyBody(definition, live, wanted);
  if (earlier && sameJson(earlier.body, body)) return earlier;
  return { body, answer: await writes.apply(kind, body, { dryRun: true }).catch(() => undefined) };
}

import { type Reader, causeOf, refusedWith } from '../cluster';
import { POLICY_LABEL } from '../keys';
import { isMarkedBy, labelValueOf } from '../provenance';
import type { ObjectTemplate, Policy, RelatedObject } from '../schema';
import { referenceTo } from '../targets/target';

async function createdOfKind(
  policy: Policy,
  cluster: Reader,
  apiVersion: string,
  name: string,
): Promise<RelatedObject[]> {
  const kind = await cluster.find(apiVersion, name);
  if (!kind) return [];
  const found = await cluster.list(kind, undefined, {
    matchLabels: { [POLICY_LABEL]: labelValueOf(policy) },
  });
  return found
    .filter((object) => isMarkedBy(policy, object))
    .map(({ metadata }) => ({
      object: referenceTo({ kind, name: metadata.name, namespace: metadata.namespace }),
      properties: { createdByPolicy: true, uid: metadata.uid },
      tracking: 'Wanted',
    }));
}

/**
 * Entries for the objects that carry this policy's mark, among the kinds that its templates name. `causes` says
 * why some kinds could not be searched.
 */
export async function findCreated(
  policy: Policy,
  cluster: Reader,
  templates: ObjectTemplate[],
): Promise<{ entries: RelatedObject[]; causes: string[] }> {
  const searches = new Map<string, RelatedObject[]>();
  const causes: string[] = [];
  for (const { apiVersion, kind } of templates.map(({ objectDefinition }) => objectDefinition)) {
    if (typeof apiVersion !== 'string' || typeof kind !== 'string' || searches.has(`${apiVersion} ${kind}`))
      continue;
    const entries = await createdOfKind(policy, cluster, apiVersion.trim(), kind.trim()).catch(
      (error: unknown) => {
        // A controller whose rights end at certain namespaces can never search, and must not wait for that.
        if (!refusedWith(error, 403, 404, 405)) causes.push(causeOf(error));
        return [];
      },
    );
    searches.set(`${apiVersion} ${kind}`, entries);
  }
  return { entries: [...searches.values()].flat(), causes };
}

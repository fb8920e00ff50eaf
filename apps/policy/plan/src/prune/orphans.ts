import { type Kind, resourceName } from '@tessera/objects';
import { type Reader, refusedWith } from '../cluster';
import { POLICY_LABEL } from '../keys';
import { isMarkedBy, labelValueOf } from '../provenance';
import type { ObjectTemplate, Policy, RelatedObject } from '../schema';
import { referenceTo } from '../targets/target';

async function kindsNamedBy(cluster: Reader, templates: ObjectTemplate[]): Promise<Kind[]> {
  const kinds = new Map<string, Kind>();
  for (const { apiVersion, kind } of templates.map(({ objectDefinition }) => objectDefinition)) {
    if (typeof apiVersion !== 'string' || typeof kind !== 'string') continue;
    const found = await cluster.find(apiVersion.trim(), kind.trim());
    if (found) kinds.set(resourceName(found), found);
  }
  return [...kinds.values()];
}

/** Entries for the objects that carry this policy's mark, among the kinds that its templates name. */
export async function findCreated(
  policy: Policy,
  cluster: Reader,
  templates: ObjectTemplate[],
): Promise<RelatedObject[]> {
  const labels = { matchLabels: { [POLICY_LABEL]: labelValueOf(policy) } };
  const entries: RelatedObject[] = [];
  for (const kind of await kindsNamedBy(cluster, templates)) {
    const found = await cluster.list(kind, undefined, labels).catch((error: unknown) => {
      // A controller whose rights end at certain namespaces can never look, and must not be stopped by that.
      if (refusedWith(error, 403, 404, 405)) return [];
      throw error;
    });
    for (const { metadata } of found.filter((object) => isMarkedBy(policy, object))) {
      entries.push({
        object: referenceTo({ kind, name: metadata.name, namespace: metadata.namespace }),
        properties: { createdByPolicy: true, uid: metadata.uid },
        tracking: 'Wanted',
      });
    }
  }
  return entries;
}

import { type Reader, causeOf, refusedWith } from '../cluster/access';
import { POLICY_LABEL } from '../api/keys';
import { isMarkedBy, labelValueOf } from './provenance';
import { scan } from '../cluster/scan';
import type { ObjectTemplate, Policy, RelatedObject } from '../api/schema';
import { referenceTo } from '../targets/target';

interface Created {
  entry: RelatedObject;
  at: string | undefined;
}

async function createdOfKind(
  policy: Policy,
  cluster: Reader,
  apiVersion: string,
  name: string,
): Promise<Created[]> {
  const kind = await cluster.find(apiVersion, name);
  if (!kind) return [];
  const label = labelValueOf(policy);
  const found = await scan(
    cluster,
    kind,
    undefined,
    { matchLabels: { [POLICY_LABEL]: label } },
    {
      id: `created by ${label}`,
      of(object): Created[] {
        if (!isMarkedBy(policy, object)) return [];
        const { name, namespace, uid, creationTimestamp: at } = object.metadata;
        const properties = { createdByPolicy: true, uid };
        return [
          { entry: { object: referenceTo({ kind, name, namespace }), properties, tracking: 'Wanted' }, at },
        ];
      },
    },
  );
  return found.flat();
}

/**
 * Entries for the objects that carry this policy's mark, among the kinds that its templates name. `recent` are those
 * that are no older than its status, which a crash may have kept out of it. `causes` says why some kinds could not be
 * searched.
 */
export async function findCreated(
  policy: Policy,
  cluster: Reader,
  templates: ObjectTemplate[],
): Promise<{ entries: RelatedObject[]; recent: RelatedObject[]; causes: string[] }> {
  const searches = new Map<string, Created[]>();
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
  const found = [...searches.values()].flat();
  const since = Date.parse(policy.status?.lastEvaluated ?? '');
  const recent = found.filter(({ at = '' }) => Date.parse(at) >= since).map(({ entry }) => entry);
  return { entries: found.map(({ entry }) => entry), recent, causes };
}

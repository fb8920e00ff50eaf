import { type Client, hasCode, isAllowed } from '@tessera/kube';
import { ClusterRoles, resourceName } from '@tessera/objects';
import { type Right, allows } from '../declaration/rbac';

/**
 * Those of `rights` that this process lacks. The app's own ClusterRole settles the usual case with one read: only
 * its holders may read it. Access reviews are POSTs, which an audit shows as writes, so they cover only the rest.
 */
export async function missingRights(
  client: Client,
  role: string,
  rights: readonly Right[],
): Promise<Right[]> {
  const granted = await client.get(ClusterRoles, { name: role }).catch((error: unknown) => {
    if (hasCode(error, 403)) return undefined;
    throw error;
  });
  const doubtful = new Map(
    rights
      .filter((right) => !allows(granted?.rules ?? [], right))
      .map((right) => [describeRight(right), right]),
  );
  const verdicts = await Promise.all(
    [...doubtful.values()].map(async (right) => ((await isAllowed(client, right)) ? [] : [right])),
  );
  return verdicts.flat();
}

export function describeRight({ verb, group, resource, name }: Right): string {
  return [verb, resourceName({ group, plural: resource }), name].filter(Boolean).join(' ');
}

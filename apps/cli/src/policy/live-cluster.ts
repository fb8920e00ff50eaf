import { type Client, Discovery, pathOf } from '@tessera/kube';
import { type Kind, Namespaces, type Unstructured } from '@tessera/objects';
import type { Cluster, Reader } from '@tessera/policy-plan';

export function liveCluster(client: Client): Cluster {
  const discovery = new Discovery(client);
  const reader: Reader = {
    find: (apiVersion, kind) => discovery.find(apiVersion, kind),
    get: (kind, name) => client.get(kind as Kind<Unstructured>, name),
    list: async (kind, namespace, labels) =>
      (await client.list({ kind: kind as Kind<Unstructured>, namespace, labels })).items,
    namespaces: async () => (await client.list({ kind: Namespaces, metadataOnly: true })).items,
  };
  return {
    ...reader,
    direct: reader,
    dryRunUpdate: (kind, body) =>
      client.request({
        method: 'PUT',
        path: pathOf(kind, body.metadata),
        query: { dryRun: 'All', fieldValidation: 'Strict' },
        body,
      }),
  };
}

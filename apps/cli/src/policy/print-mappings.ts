import { type Client, Discovery, messageOf } from '@tessera/kube';
import { formatYaml } from '@tessera/objects';

interface GroupList {
  groups: { versions: { groupVersion: string }[] }[];
}

export async function printMappings(client: Client): Promise<void> {
  const discovery = new Discovery(client);
  const { groups } = await client.request<GroupList>({ method: 'GET', path: '/apis' });
  const apiVersions = [
    'v1',
    ...groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => groupVersion)),
  ];
  const lists = apiVersions.map((apiVersion) =>
    discovery.kindsIn(apiVersion).catch((error: unknown) => {
      console.error(`Warning: ${apiVersion} is left out: ${messageOf(error)}`);
      return [];
    }),
  );
  const mappings = (await Promise.all(lists)).flat().map(({ namespaced, singular, ...names }) => ({
    ...names,
    singular: singular || names.kind.toLowerCase(),
    scope: namespaced ? 'namespace' : 'root',
  }));
  process.stdout.write(formatYaml(mappings));
}

import { type Client, pathOf } from '@tessera/kube';
import { TEMPLATE_LABEL, TYPE_LABEL } from '@tessera/namespaces-plan';
import { type Namespace, Namespaces, type Stored } from '@tessera/objects';

export async function getNamespace(client: Client, name: string): Promise<Stored<Namespace>> {
  const namespace = await client.get(Namespaces, { name });
  if (!namespace) throw new Error(`namespace ${name} does not exist`);
  return namespace;
}

/** Sets labels, and removes those that are null, in one write. False if they were so already. */
export async function relabel(
  client: Client,
  { metadata }: Stored<Namespace>,
  labels: Record<string, string | null>,
): Promise<boolean> {
  if (Object.entries(labels).every(([key, value]) => (metadata.labels?.[key] ?? null) === value))
    return false;
  await client.request({
    method: 'PATCH',
    path: pathOf(Namespaces, metadata),
    contentType: 'application/merge-patch+json',
    body: { metadata: { uid: metadata.uid, labels } },
  });
  return true;
}

export async function setType(client: Client, name: string, type: string): Promise<void> {
  const changed = await relabel(client, await getNamespace(client, name), {
    [TYPE_LABEL]: type === 'none' ? null : type,
  });
  console.log(`the type of ${name} is ${changed ? 'now' : 'already'} ${type}`);
}

export async function setTemplate(client: Client, name: string, template: string | undefined): Promise<void> {
  const changed = await relabel(client, await getNamespace(client, name), {
    [TEMPLATE_LABEL]: template ?? null,
  });
  console.log(
    `${name} ${changed ? 'now' : 'already'} has ${template ? `the template ${template}` : 'no template'}`,
  );
}

// Deleting a SubNamespace deletes its namespace, so whatever moves a namespace relabels it first.
import { type Client, hasCode, pathOf } from '@tessera/kube';
import {
  PARENT_LABEL,
  type SubNamespace,
  SubNamespaces,
  TEMPLATE_LABEL,
  TYPE_LABEL,
  parentOf,
} from '@tessera/namespaces-plan';
import { type Namespace, Namespaces, type Stored, describe, typeOf } from '@tessera/objects';
import { getNamespace, relabel } from './labels';

type Spec = SubNamespace['spec'];

function subNamespaceOf(name: string, parent: string, spec: Spec): SubNamespace {
  return { ...typeOf(SubNamespaces), metadata: { name, namespace: parent }, spec };
}

async function post(client: Client, body: SubNamespace, dryRun?: 'All'): Promise<void> {
  const path = pathOf(SubNamespaces, { namespace: body.metadata.namespace });
  await client.request({ method: 'POST', path, query: { dryRun }, body });
  if (!dryRun) console.log(`${describe(body)} created`);
}

/**
 * Asks whether the SubNamespace would be admitted, so that a refusal comes before the first change. Returns what
 * creates it. One that is there already, as `--leave-original` leaves it, is kept.
 */
async function prepare(client: Client, body: SubNamespace): Promise<() => Promise<void>> {
  if (await client.get(SubNamespaces, body.metadata)) return () => Promise.resolve();
  await post(client, body, 'All');
  return () => post(client, body);
}

async function discard(client: Client, subNamespace: Stored<SubNamespace> | undefined): Promise<void> {
  if (!subNamespace) return;
  const { metadata } = subNamespace;
  await client
    .request({
      method: 'DELETE',
      path: pathOf(SubNamespaces, metadata),
      body: { preconditions: { uid: metadata.uid } },
    })
    .catch((error: unknown) => {
      if (!hasCode(error, 404)) throw error;
    });
  console.log(`${describe(subNamespace)} deleted`);
}

async function getChild(
  client: Client,
  name: string,
): Promise<{ namespace: Stored<Namespace>; parent: string; subNamespace?: Stored<SubNamespace> }> {
  const namespace = await getNamespace(client, name);
  const parent = parentOf(namespace);
  if (!parent) throw new Error(`namespace ${name} is not a sub-namespace`);
  return { namespace, parent, subNamespace: await client.get(SubNamespaces, { namespace: parent, name }) };
}

export async function create(client: Client, name: string, parent: string, spec: Spec): Promise<void> {
  // Tenants may create SubNamespaces without being allowed to read other namespaces. A clash then shows as Conflict.
  const taken = await client.get(Namespaces, { name }).catch((error: unknown) => {
    if (!hasCode(error, 403)) throw error;
  });
  if (taken) throw new Error(`namespace ${name} already exists`);
  await post(client, subNamespaceOf(name, parent, spec));
}

export async function remove(client: Client, name: string): Promise<void> {
  const { parent, subNamespace } = await getChild(client, name);
  if (!subNamespace)
    throw new Error(`${name} has no SubNamespace in its parent ${parent}: delete the namespace itself`);
  await discard(client, subNamespace);
}

export async function move(
  client: Client,
  name: string,
  parent: string,
  options: { leaveOriginal?: boolean },
): Promise<void> {
  const child = await getChild(client, name);
  if (child.parent === parent) return console.log(`${name} is already a child of ${parent}`);
  const createNew = await prepare(client, subNamespaceOf(name, parent, child.subNamespace?.spec ?? {}));
  await relabel(client, child.namespace, { [PARENT_LABEL]: parent });
  console.log(`${name} is now a child of ${parent}`);
  if (!options.leaveOriginal) await discard(client, child.subNamespace);
  await createNew();
}

export async function graft(client: Client, name: string, parent: string): Promise<void> {
  const namespace = await getNamespace(client, name);
  if (parentOf(namespace)) throw new Error(`namespace ${name} already has a parent: use "sub move"`);
  const createNew = await prepare(client, subNamespaceOf(name, parent, {}));
  await relabel(client, namespace, { [TYPE_LABEL]: null, [TEMPLATE_LABEL]: null, [PARENT_LABEL]: parent });
  console.log(`${name} is now a child of ${parent}`);
  await createNew();
}

export async function cut(client: Client, name: string): Promise<void> {
  const { namespace, subNamespace } = await getChild(client, name);
  await relabel(client, namespace, { [PARENT_LABEL]: null, [TYPE_LABEL]: 'root' });
  console.log(`${name} is now a root`);
  await discard(client, subNamespace);
}

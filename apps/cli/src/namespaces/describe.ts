import { type Client, Discovery, hasCode } from '@tessera/kube';
import {
  PARENT_LABEL,
  TEMPLATE_LABEL,
  type WatchedKind,
  copiedFrom,
  isRoot,
  isTemplate,
  modeOf,
  parentOf,
  parseConfig,
  propagates,
  templateOf,
} from '@tessera/namespaces-plan';
import { ConfigMaps, Namespaces, apiVersionOf, keyOf } from '@tessera/objects';
import { explained } from '../failure';
import { printLines, table } from '../output';
import { getNamespace } from './labels';

/** Tessera's, then that of Accurate's chart. */
const CONFIG_MAPS = ['tessera-namespaces', 'accurate-config'];
const CONTROLLER_NAMESPACES = ['accurate', 'tessera-system'];

export async function describeNamespace(
  client: Client,
  name: string,
  controllerNamespace?: string,
): Promise<void> {
  const namespace = await getNamespace(client, name);
  const count = async (label: string): Promise<number> => {
    const labels = { matchLabels: { [label]: name } };
    return (await client.list({ kind: Namespaces, labels, metadataOnly: true })).items.length;
  };
  const [parent, template] = [parentOf(namespace), templateOf(namespace)];
  console.log(`Name: ${name}`);
  console.log(`Type: ${isRoot(namespace) ? 'root' : isTemplate(namespace) ? 'template' : 'none'}`);
  if (isRoot(namespace) || parent) console.log(`# of children: ${await count(PARENT_LABEL)}`);
  if (isTemplate(namespace)) console.log(`# of instances: ${await count(TEMPLATE_LABEL)}`);
  if (parent) console.log(`Parent: ${parent}`);
  if (template) console.log(`Template: ${template}`);

  const watches = await readWatches(
    client,
    controllerNamespace ? [controllerNamespace] : CONTROLLER_NAMESPACES,
  );
  if (watches.length === 0) return;
  const discovery = new Discovery(client);
  const lists = await Promise.allSettled(watches.map((watched) => rowsOf(client, discovery, watched, name)));
  const rows = lists.flatMap((list) => (list.status === 'fulfilled' ? list.value : []));
  printLines(['', 'Resources:', ...table([['Kind', 'Name', 'From', 'Mode'], ...rows])]);
  // A viewer may not list Secrets, and should still see the other kinds.
  const failed = lists.find((list) => list.status === 'rejected');
  if (failed) throw failed.reason;
}

async function readWatches(client: Client, namespaces: string[]): Promise<WatchedKind[]> {
  const candidates = CONFIG_MAPS.flatMap((name) => namespaces.map((namespace) => ({ namespace, name })));
  for (const candidate of candidates) {
    const configMap = await client.get(ConfigMaps, candidate).catch((error: unknown) => {
      if (!hasCode(error, 403)) throw error;
    });
    const text = configMap?.data?.['config.yaml'];
    if (text !== undefined)
      return explained(`ConfigMap ${keyOf(candidate)}`, () => parseConfig(text).watches);
  }
  throw new Error(
    `the controller's config is in no ConfigMap that you may read (${candidates.map(keyOf).join(', ')}): pass --accurate-namespace`,
  );
}

function rowsOf(
  client: Client,
  discovery: Discovery,
  watched: WatchedKind,
  namespace: string,
): Promise<string[][]> {
  return explained(`cannot list ${watched.kind}`, async () => {
    const kind = await discovery.find(apiVersionOf(watched), watched.kind);
    if (!kind) throw new Error('the cluster does not serve it');
    const { items } = await client.list({ kind, namespace, metadataOnly: true });
    return items
      .filter(propagates)
      .map((object) => [kind.kind, object.metadata.name, copiedFrom(object) ?? '', modeOf(object) ?? '']);
  });
}
